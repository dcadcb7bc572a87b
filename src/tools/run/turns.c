/* `compare`: runs two commands by turns, and judges them. */
#include "commands.h"
#include "compare/verdict.h"
#include "run/runner.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Without -n, the runs are judged after 10, 20, 40 and so on up to 640 a side. Each look is another
 * chance of a false alarm, so each gets a share of the error rates. A look at the budget's end
 * takes the place of the next one. */
enum { FIRST_LOOK = 10, LAST_LOOK = 640 };
#define LOOK_SHARE 0.25
#define USUAL_BUDGET_NS (60 * RTT_SECOND)

struct contest {
    const struct options *options;
    struct runner runner;
    struct program programs[2];
    char *shell_arguments[2][4];
    struct stored_report sides[2];
    unsigned short seed[3];
    int64_t started_ns, budget_ns;
    int unsettled_count; /* at the last look */
    int status;
};

static void describe_program(struct contest *contest, int side)
{
    char *command = contest->options->operands[side];
    char **arguments = contest->shell_arguments[side];
    arguments[0] = "/bin/sh";
    arguments[1] = "-c";
    arguments[2] = command;
    char *first_word = new_text("%.*s", (int)strcspn(command, " \t"), command);
    contest->programs[side] =
        (struct program){.arguments = arguments,
                         .name = command,
                         .command = command,
                         .writes_report = will_write_report(contest->options, first_word)};
    free(first_word);
}

static int pairs_of(const struct contest *contest)
{
    return smaller(contest->sides[0].run_count, contest->sides[1].run_count);
}

static void show_turn(const struct contest *contest, int side, int warmups_left)
{
    const char *name = side ? "new" : "old";
    int pair = pairs_of(contest) + 1;
    int seconds = (int)((now_ns() - contest->started_ns) / RTT_SECOND);
    if (warmups_left > 0)
        show_progress("%s: warm-up, %d to go", name, warmups_left);
    else if (contest->options->count)
        show_progress("%s: run %d of %d, after %d s", name, pair, contest->options->count, seconds);
    else if (contest->unsettled_count)
        show_progress("%s: run %d, after %d s of %lld; cannot tell about %d yet", name, pair,
                      seconds, (long long)(contest->budget_ns / RTT_SECOND),
                      contest->unsettled_count);
    else
        show_progress("%s: run %d, after %d s", name, pair, seconds);
}

static bool take_turn(struct contest *contest, int side, int warmups_left)
{
    struct child child;
    show_turn(contest, side, warmups_left);
    rt_timing_snapshot *run = runner_run(&contest->runner, &contest->programs[side], &child);
    int interruption = signals_interruption();
    bool goes_on =
        run && !interruption && (child.status == STATUS_OK || contest->options->ignores_failure);
    if (goes_on && warmups_left == 0)
        stored_add_run(&contest->sides[side], run);
    else
        rt_timing_snapshot_free(run);
    if (run && !goes_on && !interruption)
        fail("the %s command ended with status %d: %s", side ? "new" : "old", child.status,
             contest->programs[side].command);
    if (!goes_on)
        contest->status = interruption ? STATUS_SIGNAL_BASE + interruption : STATUS_TROUBLE;
    return goes_on;
}

/* In a fixed order, whatever the first run leaves behind would always favour one side. */
static bool run_pair(struct contest *contest, int warmups_left)
{
    int first = erand48(contest->seed) < 0.5;
    return take_turn(contest, first, warmups_left) && take_turn(contest, !first, warmups_left);
}

/* Returns whether that was the last look, which has then set the status. */
static bool look(struct contest *contest, bool is_last)
{
    const struct options *options = contest->options;
    int pairs = pairs_of(contest);
    rt_timing_snapshot **runs = new_array(pairs, 2 * sizeof(rt_timing_snapshot *));
    for (int i = 0; i < 2 * pairs; i++)
        runs[i] = contest->sides[i / pairs].runs[i % pairs];
    struct sides sides = {.runs = runs,
                          .old_count = pairs,
                          .new_count = pairs,
                          .titles = {options->operands[0], options->operands[1]},
                          .share =
                              options->count || (is_last && pairs <= FIRST_LOOK) ? 1 : LOOK_SHARE};
    struct comparison comparison;
    bool ok = comparison_make(&comparison, &sides, options);
    is_last |= !ok || comparison_outcome(&comparison) != UNDECIDED;
    contest->unsettled_count = comparison.unsettled_count;
    if (is_last) {
        int status = ok ? emit_verdict(&comparison) : STATUS_TROUBLE;
        contest->status = contest->status ? contest->status : status;
    }
    comparison_free(&comparison);
    free(runs);
    return is_last;
}

/* The usual budget always leaves room for a first look, however slow the program is. */
static bool is_spent(const struct contest *contest)
{
    const struct options *options = contest->options;
    int pairs = pairs_of(contest);
    if (pairs == (options->count ? options->count : LAST_LOOK))
        return true;
    return (options->budget_ns || (!options->count && pairs >= FIRST_LOOK)) &&
           now_ns() - contest->started_ns >= contest->budget_ns;
}

static void run_contest(struct contest *contest)
{
    for (int left = contest->options->warmups; left > 0; left--)
        if (!run_pair(contest, left))
            return;
    for (int next_look = FIRST_LOOK; run_pair(contest, 0);) {
        bool is_last = is_spent(contest);
        if (!is_last && (contest->options->count || pairs_of(contest) < next_look))
            continue;
        if (is_last && !contest->options->count)
            notice("the budget, %s or %d runs a side, ended after %d",
                   rtt_duration(contest->budget_ns).text, LAST_LOOK, pairs_of(contest));
        if (look(contest, is_last))
            return;
        next_look *= 2;
    }
    /* Whoever gave up waiting still sees what there is. */
    if (signals_interruption() && pairs_of(contest) > 0)
        look(contest, true);
}

int command_compare(const struct options *options)
{
    int64_t started_ns = now_ns();
    struct contest contest = {.options = options,
                              .seed = {started_ns >> 32, started_ns >> 16, started_ns},
                              .started_ns = started_ns,
                              .budget_ns =
                                  options->budget_ns ? options->budget_ns : USUAL_BUDGET_NS};
    describe_program(&contest, 0);
    describe_program(&contest, 1);
    if (check_verdict_format(options) && runner_open(&contest.runner, options, false)) {
        /* Standard output is the verdict's alone. */
        contest.runner.output = STDERR_FILENO;
        run_contest(&contest);
    } else {
        contest.status = STATUS_TROUBLE;
    }
    stored_free(&contest.sides[0]);
    stored_free(&contest.sides[1]);
    return runner_close(&contest.runner, contest.status);
}
