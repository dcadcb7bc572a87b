/* A libFuzzer target. Each line of the input is a command line, split at its spaces. */
#include "options.h"
#include "base/setting.h"
#include "input/stored.h"
#include "output/path.h"
#include "support.h"
#include "target.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 32 };

static bool has_sound_thresholds(const struct options *options)
{
    for (int i = 0; i < options->threshold_count; i++) {
        const struct threshold *threshold = &options->thresholds[i];
        if (threshold->percent < 0 ||
            (threshold->rows && threshold->length > strlen(threshold->rows)))
            return false;
    }
    return true;
}

/* What the commands rely on. */
static bool is_sound(const struct options *options)
{
    if (options->wants_help || options->wants_version)
        return true;
    bool has_sides = options->old_count > 0 && options->old_count < options->operand_count;
    return options->command != NO_COMMAND && options->operand_count > 0 &&
           !options->operands[options->operand_count] && (options->command != DIFF || has_sides) &&
           (options->command == TOP || options->count <= MAX_RUNS) && options->count >= 0 &&
           options->interval_ns >= 0 && has_sound_thresholds(options) &&
           (options->command != COMPARE || options->operand_count == 2) &&
           options->figure <= WALL_FIGURE;
}

static void try_as_setting(const char *word)
{
    char path[PATH_MAX], alternative[PATH_MAX];
    rtt_parse_signal(word);
    if (rtt_path_expand(path, "folder", word) == 0)
        rtt_path_alternative(alternative, path, 2);
}

static void try_line(char *line)
{
    char *words[MAX_WORDS + 1] = {"rt-timing"};
    int count = 1;
    while (line && count < MAX_WORDS) {
        words[count] = strsep(&line, " ");
        try_as_setting(words[count++]);
    }
    struct options options;
    if (options_parse(&options, count, words) && !is_sound(&options))
        abort();
    options_free(&options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = must(strndup((const char *)data, size));
    for (char *rest = text; rest;)
        try_line(strsep(&rest, "\n"));
    free(text);
    return 0;
}
