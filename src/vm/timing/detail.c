#include "timing/detail.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Formats and their extensions. Whatever is not here may show anything. */
static const struct {
    const char *word;
    enum detail detail;
} plain_formats[] = {
    {"table", DETAIL_ROWS},   {"txt", DETAIL_ROWS},        {"log", DETAIL_ROWS},
    {"folded", DETAIL_PATHS}, {"collapsed", DETAIL_PATHS}, {"summary", DETAIL_COUNTS},
};

static enum detail detail_of_word(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(plain_formats); i++) {
        if (strcasecmp(word, plain_formats[i].word) == 0)
            return plain_formats[i].detail;
    }
    return DETAIL_ALL;
}

static enum detail larger(enum detail a, enum detail b)
{
    return a > b ? a : b;
}

/* A path with no extension gets the table. */
static enum detail detail_of_path(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && !strchr(dot, '/') ? detail_of_word(dot + 1) : DETAIL_ROWS;
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Here the library answers a format that it does not know by going back to the extension. */
static enum detail detail_of_environment(void)
{
    const char *path = setting("RT_TIMING_OUTPUT");
    const char *format = setting("RT_TIMING_FORMAT");
    if (setting("RT_TIMING_BACKENDS"))
        return DETAIL_ALL;
    return larger(detail_of_path(path), path && format ? detail_of_word(format) : DETAIL_ROWS);
}

enum detail detail_shown(const char *format, const char *path)
{
    return larger(format ? detail_of_word(format) : detail_of_path(path), detail_of_environment());
}
