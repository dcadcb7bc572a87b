#include "options.h"

#include "base/setting.h"
#include "input/stored.h"
#include "input/text.h"
#include "report/number.h"
#include "support.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    OPERAND = 1, /* as getopt returns one */
    WARMUP = UCHAR_MAX + 1,
    OPENMP,
    JAVA,
    PYTHON,
    NODE,
    SKIP_DAMAGED,
    INTERVAL,
    FAIL_OVER,
    IGNORE_UNDER,
    FIGURE,
    VERSUS,
    EACH,
    ALL,
    FROM,
    TO,
    SORT,
    TOP_ROWS,
    DEPTH,
    ONLY,
    KEEP_RECURSION
};

#define IN(command) (1U << (command))
#define EVERYWHERE (~0U)

static const struct {
    const char *name;
    int code; /* its letter, if it has one */
    bool takes_value;
    unsigned commands;
} known_options[] = {
    {"help", 'h', false, EVERYWHERE},
    {"version", 'V', false, EVERYWHERE},
    {"output", 'o', true, IN(RUN) | IN(REPORT) | IN(DIFF) | IN(MERGE)},
    {"format", 'f', true, IN(RUN) | IN(REPORT) | IN(DIFF) | IN(MERGE)},
    {"skip-damaged", SKIP_DAMAGED, false, IN(RUN) | IN(REPORT) | IN(DIFF) | IN(MERGE)},
    {"from", FROM, true, IN(REPORT)},
    {"to", TO, true, IN(REPORT)},
    {"sort", SORT, true, IN(REPORT)},
    {"top", TOP_ROWS, true, IN(REPORT)},
    {"depth", DEPTH, true, IN(REPORT)},
    {"only", ONLY, true, IN(REPORT)},
    {"keep-recursion", KEEP_RECURSION, false, IN(REPORT)},
    {"runs", 'n', true, IN(RUN)},
    {"warmup", WARMUP, true, IN(RUN)},
    {"ignore-failure", 'i', false, IN(RUN)},
    {"openmp", OPENMP, false, IN(RUN)},
    {"java", JAVA, false, IN(RUN)},
    {"python", PYTHON, false, IN(RUN)},
    {"node", NODE, false, IN(RUN)},
    {"interval", INTERVAL, true, IN(RUN)},
    {"fail-over", FAIL_OVER, true, IN(DIFF)},
    {"ignore-under", IGNORE_UNDER, true, IN(DIFF)},
    {"figure", FIGURE, true, IN(DIFF)},
    {"vs", VERSUS, false, IN(DIFF)},
    {"each", EACH, false, IN(DIFF)},
    {"all", ALL, false, IN(DIFF)},
    {"views", 'n', true, IN(TOP)},
};

struct getopt_tables {
    struct option names[COUNT_OF(known_options) + 1];
    char letters[2 * COUNT_OF(known_options) + 3];
};

const char *command_name(enum command command)
{
    static const char *const names[] = {"", "run", "report", "diff", "merge", "top"};
    return names[command];
}

static enum command command_named(const char *name)
{
    for (enum command command = RUN; command < COMMAND_COUNT; command++)
        if (strcmp(name, command_name(command)) == 0)
            return command;
    return NO_COMMAND;
}

static void fill_tables(struct getopt_tables *tables, enum command command)
{
    *tables = (struct getopt_tables){0};
    /* A program's arguments are its own; elsewhere options and operands mix, in order. */
    char *letter = stpcpy(tables->letters, command == RUN ? "+:" : "-:");
    struct option *name = tables->names;
    for (int i = 0; i < COUNT_OF(known_options); i++) {
        int code = known_options[i].code;
        if (!(known_options[i].commands & IN(command)))
            continue;
        *name++ = (struct option){known_options[i].name, known_options[i].takes_value, NULL, code};
        if (code <= UCHAR_MAX)
            *letter++ = (char)code;
        if (code <= UCHAR_MAX && known_options[i].takes_value)
            *letter++ = ':';
    }
}

static bool parse_count(const char *option, const char *text, int least, int most, int *count)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > most)
        return fail("%s takes a whole number from %d to %d, not \"%s\"", option, least, most, text);
    *count = (int)number;
    return true;
}

static bool parse_time(const char *option, const char *text, int64_t least_ns, int64_t *ns)
{
    *ns = rtt_parse_duration(text);
    return *ns >= least_ns ||
           fail("%s takes a time such as 2 (seconds), 0.5 or 250ms%s, not \"%s\"", option,
                least_ns ? ", of 1ms or more" : "", text);
}

static bool parse_threshold(struct options *options, const char *text)
{
    const char *at = text;
    text_take(&at, "+");
    options->has_threshold = text_take_number(&at, &options->threshold_percent);
    text_take(&at, "%");
    return (options->has_threshold && !*at && options->threshold_percent < 1e9) ||
           fail("--fail-over takes a percentage such as 5%%, not \"%s\"", text);
}

static bool parse_figure(struct options *options, const char *text)
{
    for (options->figure = TABLE_FIGURE; options->figure <= WALL_FIGURE; options->figure++)
        if (strcasecmp(text, figure_name(options->figure)) == 0)
            return true;
    return fail("--figure takes table, total, self or wall, not \"%s\"", text);
}

static bool parse_order(struct options *options, const char *text)
{
    static const struct rtt_word orders[] = {{"total", RTT_BY_TOTAL}, {"self", RTT_BY_SELF},
                                             {"wall", RTT_BY_WALL},   {"count", RTT_BY_COUNT},
                                             {"calls", RTT_BY_COUNT}, {"name", RTT_BY_NAME}};
    for (int i = 0; i < COUNT_OF(orders); i++)
        if (strcasecmp(text, orders[i].name) == 0) {
            options->order = orders[i].value;
            return true;
        }
    return fail("--sort takes total, self, wall, count or name, not \"%s\"", text);
}

static bool parse_format(struct options *options, const char *text)
{
    options->format = rtt_format_named(text);
    if (options->format)
        return true;
    char names[256] = "";
    for (const struct rtt_format *format = rtt_formats; format->name; format++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? ", " : "",
                 format->name);
    return fail("there is no format \"%s\"; the formats are %s", text, names);
}

static bool take_value(struct options *options, int code, const char *text)
{
    switch (code) {
    case 'o':
        options->output = text;
        return *text || fail("-o takes the name of a file");
    case 'f':
        return parse_format(options, text);
    case 'n':
        return parse_count("-n", text, 1, options->command == RUN ? MAX_RUNS : INT_MAX,
                           &options->count);
    case WARMUP:
        return parse_count("--warmup", text, 0, MAX_WARMUPS, &options->warmups);
    case INTERVAL:
        return parse_time("--interval", text, RTT_MSEC, &options->interval_ns);
    case IGNORE_UNDER:
        return parse_time("--ignore-under", text, 0, &options->ignore_under_ns);
    case FROM:
        options->has_window = true;
        return parse_time("--from", text, 0, &options->from_ns);
    case TO:
        options->has_window = true;
        return parse_time("--to", text, 0, &options->to_ns);
    case SORT:
        return parse_order(options, text);
    case TOP_ROWS:
        return parse_count("--top", text, 1, INT_MAX, &options->top);
    case DEPTH:
        return parse_count("--depth", text, 1, INT_MAX, &options->depth);
    case ONLY:
        if (options->only)
            return fail("--only is given twice; give one list, such as gc,jit.parse");
        options->only = text;
        return text[strspn(text, ", \t")] || fail("--only takes a list of timers and subsystems");
    case FAIL_OVER:
        return parse_threshold(options, text);
    default:
        return parse_figure(options, text);
    }
}

static void take_flag(struct options *options, int code)
{
    options->wants_help |= code == 'h';
    options->wants_version |= code == 'V';
    options->ignores_failure |= code == 'i';
    options->with_openmp |= code == OPENMP;
    options->with_java |= code == JAVA;
    options->with_python |= code == PYTHON;
    options->with_node |= code == NODE;
    options->skips_damaged |= code == SKIP_DAMAGED;
    options->each_is_run |= code == EACH;
    options->shows_all |= code == ALL;
    options->keeps_recursion |= code == KEEP_RECURSION;
    if (code == VERSUS)
        options->old_count = options->operand_count;
}

static bool read_arguments(struct options *options, int argc, char **argv)
{
    struct getopt_tables tables;
    fill_tables(&tables, options->command);
    const char *command = command_name(options->command);
    optind = 0;
    for (int at = 1;; at = optind) {
        optarg = NULL;
        int code = getopt_long(argc, argv, tables.letters, tables.names, NULL);
        if (code == -1)
            break;
        if (code == ':')
            return fail("%s needs a value", argv[at]);
        if (code == '?')
            return fail("%s is not an option here; try rt-timing %s%s--help", argv[at], command,
                        *command ? " " : "");
        if (code == OPERAND)
            options->operands[options->operand_count++] = optarg;
        else if (!optarg)
            take_flag(options, code);
        else if (!take_value(options, code, optarg))
            return false;
    }
    while (optind < argc)
        options->operands[options->operand_count++] = argv[optind++];
    return true;
}

static bool check_sides(struct options *options)
{
    if (options->old_count < 0 && options->operand_count != 2)
        return fail(
            "diff takes two files or folders, OLD NEW, or several a side: OLD... --vs NEW...");
    if (options->old_count < 0)
        options->old_count = 1;
    return (options->old_count > 0 && options->old_count < options->operand_count) ||
           fail("--vs needs a file on each side");
}

static bool check_operands(struct options *options)
{
    switch (options->command) {
    case NO_COMMAND:
        if (options->operand_count > 0)
            return fail("there is no command \"%s\"; the commands are run, report, diff, merge and "
                        "top",
                        options->operands[0]);
        return fail("a command is needed: run, report, diff, merge or top; try rt-timing --help");
    case RUN:
        return options->operand_count > 0 || fail("run needs a program: rt-timing run -- PROGRAM");
    case DIFF:
        return check_sides(options);
    case TOP:
        return options->operand_count == 1 || fail("top takes one file, a periodic report");
    default:
        if (options->to_ns <= options->from_ns)
            return fail("--to must be later than --from");
        if (options->operand_count == 0 && !isatty(STDIN_FILENO))
            options->operands[options->operand_count++] = "-";
        return options->operand_count > 0 ||
               fail("%s needs a file, or - for standard input", command_name(options->command));
    }
}

bool options_parse(struct options *options, int argc, char **argv)
{
    *options = (struct options){
        .operands = new_array(argc + 2, sizeof(char *)), .old_count = -1, .to_ns = INT64_MAX};
    options->wants_help = argc > 1 && strcmp(argv[1], "help") == 0;
    int skipped = options->wants_help;
    options->command = argc > skipped + 1 ? command_named(argv[skipped + 1]) : NO_COMMAND;
    skipped += options->command != NO_COMMAND;
    if (options->command == NO_COMMAND && argc > 1 && !skipped && argv[1][0] != '-')
        options->operands[options->operand_count++] = argv[1];
    else if (argc > 0 && !read_arguments(options, argc - skipped, argv + skipped))
        return false;
    return options->wants_help || options->wants_version || check_operands(options);
}

void options_free(struct options *options)
{
    free(options->operands);
}
