#include "options.h"

#include "base/setting.h"
#include "base/text.h"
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
    PREPARE,
    INPUT,
    LABEL,
    BUDGET,
    FAIL_UNDECIDED,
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
#define RUNNING (IN(RUN) | IN(COMPARE))
#define JUDGING (IN(DIFF) | IN(COMPARE))

static const struct {
    const char *name;
    int code; /* its letter, if it has one */
    bool takes_value;
    unsigned commands;
} known_options[] = {
    {"help", 'h', false, EVERYWHERE},
    {"version", 'V', false, EVERYWHERE},
    {"output", 'o', true, ~(IN(NO_COMMAND) | IN(TOP))},
    {"format", 'f', true, ~(IN(NO_COMMAND) | IN(TOP))},
    {"skip-damaged", SKIP_DAMAGED, false, ~(IN(NO_COMMAND) | IN(TOP))},
    {"from", FROM, true, IN(REPORT)},
    {"to", TO, true, IN(REPORT)},
    {"sort", SORT, true, IN(REPORT)},
    {"top", TOP_ROWS, true, IN(REPORT)},
    {"depth", DEPTH, true, IN(REPORT)},
    {"only", ONLY, true, IN(REPORT) | JUDGING},
    {"keep-recursion", KEEP_RECURSION, false, IN(REPORT)},
    {"runs", 'n', true, RUNNING},
    {"warmup", WARMUP, true, RUNNING},
    {"ignore-failure", 'i', false, RUNNING},
    {"openmp", OPENMP, false, RUNNING},
    {"java", JAVA, false, RUNNING},
    {"python", PYTHON, false, RUNNING},
    {"node", NODE, false, RUNNING},
    {"interval", INTERVAL, true, IN(RUN)},
    {"prepare", PREPARE, true, RUNNING},
    {"input", INPUT, true, RUNNING},
    {"label", LABEL, true, IN(RUN)},
    {"budget", BUDGET, true, IN(COMPARE)},
    {"fail-undecided", FAIL_UNDECIDED, false, JUDGING},
    {"fail-over", FAIL_OVER, true, JUDGING},
    {"ignore-under", IGNORE_UNDER, true, JUDGING},
    {"figure", FIGURE, true, JUDGING},
    {"vs", VERSUS, false, IN(DIFF)},
    {"each", EACH, false, IN(DIFF)},
    {"all", ALL, false, JUDGING},
    {"views", 'n', true, IN(TOP)},
};

struct getopt_tables {
    struct option names[COUNT_OF(known_options) + 1];
    char letters[2 * COUNT_OF(known_options) + 3];
};

const char *command_name(enum command command)
{
    static const char *const names[] = {"", "run", "report", "compare", "diff", "merge", "top"};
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
    struct threshold *threshold = &options->thresholds[options->threshold_count++];
    const char *equals = strrchr(text, '='), *at = equals ? equals + 1 : text;
    if (equals) {
        threshold->rows = text;
        threshold->length = rtt_trim(&threshold->rows, equals - text);
    }
    text_take(&at, "+");
    bool has_number = text_take_number(&at, &threshold->percent);
    text_take(&at, "%");
    return (has_number && !*at && threshold->percent < 1e9 && (!equals || threshold->length)) ||
           fail("--fail-over takes a percentage such as 5%%, or gc.mark=10%%, not \"%s\"", text);
}

static bool take_figure(struct options *options, const char *word, size_t length)
{
    for (enum figure figure = TABLE_FIGURE; figure <= WALL_FIGURE; figure++) {
        if (!rtt_spells(word, length, figure_name(figure)))
            continue;
        if (options->figure && options->figure != figure)
            return fail("--figure takes only one of table, total, self and wall");
        options->figure = figure;
        options->measures |= MEASURE(TIME);
        return true;
    }
    for (enum measure measure = TIME; measure <= WHOLE; measure++)
        if (rtt_spells(word, length, measure_name(measure))) {
            options->measures |= MEASURE(measure);
            return true;
        }
    return fail("--figure takes a list of time (or table, total, self or wall), count, bytes, "
                "counter, longest, p50, p90, p99 and whole, not \"%.*s\"",
                (int)length, word);
}

/* A later --figure replaces an earlier one. */
static bool parse_figures(struct options *options, const char *list)
{
    options->figure = BEST_FIGURE;
    options->measures = 0;
    do {
        const char *word = list;
        list += strcspn(list, ",");
        size_t length = rtt_trim(&word, list - word);
        if (!take_figure(options, word, length))
            return false;
    } while (*list++);
    return true;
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
        return parse_count("-n", text, 1, options->command == TOP ? INT_MAX : MAX_RUNS,
                           &options->count);
    case WARMUP:
        return parse_count("--warmup", text, 0, MAX_WARMUPS, &options->warmups);
    case INTERVAL:
        return parse_time("--interval", text, RTT_MSEC, &options->interval_ns);
    case BUDGET:
        return parse_time("--budget", text, RTT_MSEC, &options->budget_ns);
    case PREPARE:
        if (options->prepare)
            return fail("--prepare is given twice; join the two commands with &&");
        options->prepare = text;
        return true;
    case INPUT:
        options->input = text;
        return *text || fail("--input takes the name of a file");
    case LABEL:
        options->label = text;
        return true;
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
        return parse_figures(options, text);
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
    options->fails_undecided |= code == FAIL_UNDECIDED;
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
    if (options->fails_undecided && options->threshold_count == 0)
        return fail("--fail-undecided needs a threshold, such as --fail-over 5%%");
    switch (options->command) {
    case NO_COMMAND:
        if (options->operand_count > 0)
            return fail("there is no command \"%s\"; the commands are run, report, compare, diff, "
                        "merge and top",
                        options->operands[0]);
        return fail(
            "a command is needed: run, report, compare, diff, merge or top; try rt-timing --help");
    case RUN:
        return options->operand_count > 0 || fail("run needs a program: rt-timing run -- PROGRAM");
    case COMPARE:
        return options->operand_count == 2 ||
               fail("compare takes two commands, each in quotes: 'old/vm t.lua' 'new/vm t.lua'");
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
    *options = (struct options){.operands = new_array(argc + 2, sizeof(char *)),
                                .thresholds = new_array(argc, sizeof(struct threshold)),
                                .old_count = -1,
                                .to_ns = INT64_MAX};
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
    free(options->thresholds);
}
