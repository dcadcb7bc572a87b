#include "commands.h"
#include "input/source.h"

#include <jansson.h>

#define OUTPUT_OPTION \
    "  -o, --output FILE    write to FILE, whole or not at all; its extension gives the format\n"

#define RUNNING_OPTIONS                                                           \
    "      --warmup RUNS    first run it this often, and discard those reports\n" \
    "      --prepare COMMAND  run this shell command, untimed, before each run\n" \
    "      --input FILE     give each run this file as its standard input\n"      \
    "  -i, --ignore-failure go on after a run whose exit status is not 0\n"       \
    "      --openmp         time the OpenMP runtime of an unmodified program\n"   \
    "      --java           time an unmodified HotSpot JVM\n"                     \
    "      --python         time an unmodified CPython\n"                         \
    "      --node           time an unmodified Node.js\n"

#define JUDGING_OPTIONS                                                                           \
    "      --fail-over 5%   exit with 1 if a row got worse by more than this; may be repeated,\n" \
    "                       for some rows: gc=10%, gc.total:p99=20%, all:count=0\n"               \
    "      --fail-undecided exit with 1 also if the runs cannot tell\n"                           \
    "      --ignore-under TIME  ignore changes of less than this, such as 1ms\n"                  \
    "      --only LIST      only these subsystems and rows, such as gc,jit,-jit.loop\n"           \
    "      --figure LIST    only these: time (or table, total, self or wall), count, bytes,\n"    \
    "                       counter, longest, p50, p90, p99, whole\n"                             \
    "      --all            list the rows that did not change too\n"                              \
    "  -f, --format FORMAT  table (the default), markdown, json or html\n" OUTPUT_OPTION

static const struct {
    const char *usage, *purpose, *details;
} pages[] = {
    [RUN] =
        {"[-n RUNS] [-o FILE] [OPTION]... -- PROGRAM [ARGUMENT]...",
         "run a program, and report on it and its child processes",
         "The report goes to standard error. The exit status is the program's. A program that\n"
         "writes no report may print one, as gcc -ftime-report does.\n\n"
         "  -n, --runs RUNS      run it several times, for each row's median and spread;\n"
         "                       with -o FILE.json every run is kept, for diff\n" OUTPUT_OPTION
         "                       (- is standard output)\n"
         "  -f, --format FORMAT  the default is table\n"
         "      --label TEXT     store this with the runs, such as a commit's name\n"
         "      --interval TIME  rewrite FILE this often while it runs, for top\n" RUNNING_OPTIONS},
    [REPORT] =
        {"[--format FORMAT] [-o FILE] [OPTION]... FILE...", "print a stored report in any format",
         "Reports are added up, but one process's periodic reports in a file are its history.\n\n"
         "  -f, --format FORMAT  the default is table, or medians for several runs\n" OUTPUT_OPTION
         "      --from TIME      only what came after this, from the report's start: 90, 1.5m\n"
         "      --to TIME        only what came before this; both need a history\n"
         "      --only LIST      only these subsystems and timers, such as gc,jit,-jit.loop\n"
         "      --sort FIGURE    order the rows by total, self, wall, count or name\n"
         "      --top ROWS       only the costliest timers; in worst, each one's worst runs\n"
         "      --depth LEVELS   only so many levels of a tree, or of the table's totals\n"
         "      --keep-recursion in the tree, give each level of a recursion its own line\n"},
    [COMPARE] =
        {"[--fail-over PERCENT] [OPTION]... 'OLD COMMAND' 'NEW COMMAND'",
         "run two shell commands by turns, and judge what changed",
         "They run until the verdict is clear or the budget ends. Their own output goes to\n"
         "standard error.\n\n"
         "  -n, --runs RUNS      run each this often instead\n"
         "      --budget TIME    the default is 1m, but at least 10 and at most 640 runs "
         "each\n" JUDGING_OPTIONS RUNNING_OPTIONS},
    [DIFF] = {"[--fail-over PERCENT] [OPTION]... OLD NEW", "judge what changed between stored runs",
              "With several runs a side, a test tells a change from noise. The runs of a side are\n"
              "those of a file from run -n, the files of a folder, or OLD... --vs "
              "NEW...\n\n" JUDGING_OPTIONS
              "      --each           take each report in a file as a run, not as a part of one\n"},
    [MERGE] = {"[-o FILE] FILE...", "add up the reports of many processes",
               "  -f, --format FORMAT  the default is json\n" OUTPUT_OPTION},
    [TOP] = {"[-n VIEWS] FILE", "watch a running process through its periodic report",
             "Start the process with RT_TIMING_OUTPUT=FILE.json RT_TIMING_INTERVAL=1.\n"
             "Keys: s, t, c and a sort by self, total, calls and all time; q quits.\n\n"
             "  -n, --views VIEWS    print this many views as plain text; off a terminal, one is "
             "the default\n"},
};

static void print_formats(void)
{
    fputs("\nFormats:", stdout);
    for (const struct rtt_format *format = rtt_formats; format->name; format++)
        printf(" %s", format->name);
    putchar('\n');
}

static void print_inputs(void)
{
    printf("\nA FILE to read holds rt-timing's JSON, CACAO tables or the output of\n"
           "gcc -ftime-report, alone or inside a log. It may be a folder, or - for standard\n"
           "input. Limits: %d MiB a file, %d MiB a JSON report, JSON nested %d deep.\n",
           MAX_FILE_MIB, MAX_JSON_MIB, JSON_PARSER_MAX_DEPTH);
}

static void print_overview(void)
{
    puts("Usage: rt-timing COMMAND [OPTION]... [ARGUMENT]...\n"
         "Shows where a runtime's or compiler's time went, and what a change did to it.");
    for (enum command command = RUN; command < COMMAND_COUNT; command++)
        printf("\n  rt-timing %s %s\n      %s\n", command_name(command), pages[command].usage,
               pages[command].purpose);
    puts("\n  rt-timing cc COMPILER [ARGUMENT]...\n"
         "      launch a compiler, so that run reports the costliest files of a build");
    puts("\n  rt-timing COMMAND --help, rt-timing --version");
    print_inputs();
    print_formats();
    puts("\nExit status: 0 if all is well, 1 if a row is past its threshold, 2 for trouble.");
}

void print_help(enum command command)
{
    if (command == NO_COMMAND) {
        print_overview();
        return;
    }
    printf("Usage: rt-timing %s %s\nTo %s.\n\n%s", command_name(command), pages[command].usage,
           pages[command].purpose, pages[command].details);
    if (command != TOP)
        puts("      --skip-damaged   skip the reports that are damaged, and count them");
    if (command != RUN && command != COMPARE && command != TOP)
        print_inputs();
    if (command != DIFF && command != COMPARE && command != TOP)
        print_formats();
}
