#include "compare/wording.h"

#include "compare/spread.h"
#include "input/stored.h"
#include "snapshot/snapshot.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 60 };

/* ---- Cells ---- */

static struct rtt_number amount_of(const struct row *row, int64_t value, const char *sign)
{
    struct rtt_number text, amount = row->unit == NANOSECONDS ? rtt_duration(value)
                                     : row->unit == OCTETS    ? rtt_size(value)
                                                              : rtt_decimal(value, 1, 0);
    snprintf(text.text, sizeof text.text, "%s%.40s", sign, amount.text);
    return text;
}

static struct rtt_number percentage(double percent)
{
    struct rtt_number text = {"new"};
    if (isfinite(percent))
        snprintf(text.text, sizeof text.text, fabs(percent) < 1e6 ? "%+.1f%%" : "%+.2g%%", percent);
    return text;
}

static const char *word_for(const struct change *change)
{
    static const char *const words[] = {
        [UNCHANGED] = "unchanged", [NOT_SLOWER] = "not worse", [CANNOT_TELL] = "cannot tell"};
    if (change->answer != CHANGED)
        return words[change->answer];
    if (change->fails)
        return "FAIL";
    if (change->row->unit == NANOSECONDS)
        return change->net_percent > 0 ? "slower" : "faster";
    return change->net_percent > 0 ? "more" : "less";
}

struct cells cells_of(const struct comparison *comparison, const struct change *change)
{
    struct summary old = change->old, new = change->new;
    struct cells cells = {.old = amount_of(change->row, old.median, ""),
                          .new = amount_of(change->row, new.median, ""),
                          .difference = amount_of(change->row, llabs(new.median - old.median),
                                                  new.median < old.median ? "-" : "+"),
                          .percent = percentage(change->percent),
                          .verdict = word_for(change)};
    if (comparison->sides.old_count > 1)
        cells.old_spread = rtt_share(old.deviation, old.median, 1);
    if (comparison->sides.new_count > 1)
        cells.new_spread = rtt_share(new.deviation, new.median, 1);
    if (comparison->test == NO_TEST)
        return cells;
    cells.net = percentage(change->net_percent);
    if (old.median > 0)
        snprintf(cells.range.text, sizeof cells.range.text, "%.20s to %.20s",
                 percentage(change->low_percent).text, percentage(change->high_percent).text);
    snprintf(cells.p.text, sizeof cells.p.text, change->p < 0.001 ? "<%.3f" : "%.3f",
             fmax(change->p, 0.001));
    return cells;
}

/* ---- Sentences ---- */

/* Takes the words over. The result lasts until the next sentence. */
static struct sentence *say(struct sentences *sentences, char *words)
{
    sentences->all = grow_array(sentences->all, sentences->count, sizeof *sentences->all);
    struct sentence *sentence = &sentences->all[sentences->count++];
    *sentence = (struct sentence){0};
    sentence->words = words;
    return sentence;
}

static void add_name(struct sentence *sentence, char *name)
{
    sentence->names = grow_array(sentence->names, sentence->name_count, sizeof(char *));
    sentence->names[sentence->name_count++] = name;
}

static void add_row_name(struct sentence *sentence, const struct row *row)
{
    if (sentence->name_count < MOST_NAMES)
        add_name(sentence, row_title(row));
}

static const char *cut_short(int names)
{
    return names > MOST_NAMES ? ", beginning with" : "";
}

/* ---- Sides that may not be comparable ---- */

static const char *host_of(const rt_timing_snapshot *run)
{
    return run->origin.host;
}

/* The program itself is expected to differ. */
static const char *arguments_of(const rt_timing_snapshot *run)
{
    const char *command = run->origin.command;
    return command ? command + strcspn(command, " ") : NULL;
}

static const char *command_of(const rt_timing_snapshot *run)
{
    return run->origin.command;
}

static const char *clock_of(const rt_timing_snapshot *run)
{
    return run->totals.clock;
}

typedef const char *trait(const rt_timing_snapshot *run);

static void warn_if_unlike(struct verdict *verdict, trait *compared, trait *shown, const char *what)
{
    const struct sides *sides = &verdict->comparison->sides;
    const rt_timing_snapshot *first = NULL;
    for (int i = 0; i < sides->old_count + sides->new_count; i++) {
        const rt_timing_snapshot *run = sides->runs[i];
        if (!first && compared(run))
            first = run;
        if (!compared(run) || strcmp(compared(run), compared(first)) == 0)
            continue;
        struct sentence *warning =
            say(&verdict->warnings,
                new_text("The runs may not be comparable, since their %s differ:", what));
        add_name(warning, new_text("%s", shown(first)));
        add_name(warning, new_text("%s", shown(run)));
        return;
    }
}

static void warn_of_failures(struct verdict *verdict, int side)
{
    const struct sides *sides = &verdict->comparison->sides;
    int count = side ? sides->new_count : sides->old_count, failed = 0, status = 0, next_status = 0;
    for (int i = 0; i < count; i++) {
        const struct rtt_origin *origin = &sides->runs[side * sides->old_count + i]->origin;
        failed += origin->status != 0;
        status = origin->status ? origin->status : status;
        next_status = origin->next_status ? origin->next_status : next_status;
    }
    const char *name = side ? "new" : "old";
    if (failed)
        say(&verdict->warnings, new_text("%d of %d %s run%s failed, the last with status %d.",
                                         failed, count, name, rtt_plural(count), status));
    if (next_status)
        say(&verdict->warnings,
            new_text("The %s runs were cut short by one that failed with status %d.", name,
                     next_status));
}

static void warn_of_idle_threshold(struct verdict *verdict, const struct threshold *threshold)
{
    const struct rows *rows = &verdict->comparison->rows;
    for (int i = 0; i < rows->count; i++)
        if (row_is_named(&rows->rows[i], threshold->rows, threshold->length))
            return;
    add_name(say(&verdict->warnings, new_text("A threshold does nothing, since no row is named")),
             new_text("\"%.*s\"", (int)threshold->length, threshold->rows));
}

static void warn(struct verdict *verdict)
{
    const struct options *options = verdict->comparison->options;
    for (int i = 0; i < options->threshold_count; i++)
        if (options->thresholds[i].rows)
            warn_of_idle_threshold(verdict, &options->thresholds[i]);
    warn_of_failures(verdict, 0);
    warn_of_failures(verdict, 1);
    warn_if_unlike(verdict, host_of, host_of, "hosts");
    warn_if_unlike(verdict, clock_of, clock_of, "clocks");
    if (options->command != COMPARE)
        warn_if_unlike(verdict, arguments_of, command_of, "arguments");
}

/* ---- Notes ---- */

static int count_answers(const struct comparison *comparison, bool of_times, enum answer answer)
{
    int count = 0;
    for (int i = 0; i < comparison->count; i++)
        count += (comparison->changes[i].row->measure == TIME) == of_times &&
                 comparison->changes[i].answer == answer;
    return count;
}

static void note_counts(struct verdict *verdict)
{
    const struct comparison *comparison = verdict->comparison;
    const struct sides *sides = &comparison->sides;
    int times = 0;
    for (int i = 0; i < comparison->count; i++)
        times += comparison->changes[i].row->measure == TIME;
    int others = comparison->count - times;
    char *rest =
        others ? new_text(", and %d of %d other figure%s",
                          count_answers(comparison, false, CHANGED), others, rtt_plural(others))
               : NULL;
    say(&verdict->notes,
        new_text("%d of %d row%s changed%s (%s figure, %s time; %d old run%s against %d new).",
                 count_answers(comparison, true, CHANGED), times, rtt_plural(times),
                 rest ? rest : "", figure_name(comparison->options->figure),
                 comparison->is_wall ? "wall" : "CPU", sides->old_count,
                 rtt_plural(sides->old_count), sides->new_count));
    free(rest);
}

static void note_unchanged(struct verdict *verdict)
{
    const struct comparison *comparison = verdict->comparison;
    int count = 0;
    double bound = 0;
    for (int i = 0; i < comparison->count; i++) {
        if (comparison->changes[i].answer != UNCHANGED)
            continue;
        count++;
        bound = fmax(bound, comparison->changes[i].bound_percent);
    }
    int64_t least_ns = comparison->options->ignore_under_ns;
    if (count)
        say(&verdict->notes,
            new_text("%d %s unchanged, to within %g%% or %s.", count, count == 1 ? "is" : "are",
                     bound,
                     rtt_duration(least_ns > comparison->step_ns ? least_ns : comparison->step_ns)
                         .text));
}

static void note_unsettled(struct verdict *verdict)
{
    const struct comparison *comparison = verdict->comparison;
    int count = comparison->unsettled_count;
    if (count == 0)
        return;
    struct sentence *note =
        say(&verdict->notes, new_text("Cannot tell about %d%s:", count, cut_short(count)));
    for (int i = 0; i < comparison->count; i++)
        if (comparison->changes[i].missing_runs > 0)
            add_row_name(note, comparison->changes[i].row);
}

static void note_left_out(struct verdict *verdict, bool are_rare)
{
    const struct rows *rows = &verdict->comparison->rows;
    int count = 0;
    for (int i = 0; i < rows->count; i++)
        count += !rows->rows[i].values && rows->rows[i].is_rare == are_rare;
    if (count == 0)
        return;
    struct sentence *note =
        say(&verdict->notes, new_text("%d row%s not compared, %s%s:", count, rtt_plural(count),
                                      are_rare ? "as too few runs have them"
                                               : "as disabled, negative or not known in some run",
                                      cut_short(count)));
    for (int i = 0; i < rows->count; i++)
        if (!rows->rows[i].values && rows->rows[i].is_rare == are_rare)
            add_row_name(note, &rows->rows[i]);
}

static void note_whole(struct verdict *verdict)
{
    const struct comparison *comparison = verdict->comparison;
    for (int i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        if (change->row->measure == WHOLE)
            say(&verdict->notes, new_text("The whole run took %s before and %s after.",
                                          rtt_duration(change->old.median).text,
                                          rtt_duration(change->new.median).text));
    }
    if (comparison->has_common_change)
        say(&verdict->notes, new_text("Most rows moved together, by about %s.",
                                      percentage(comparison->common_percent).text));
}

static void note_method(struct verdict *verdict)
{
    static const char *const tests[] = {
        [NO_TEST] = "none, so noise counts as change. For one, give each side several runs",
        [T_TEST] = "Student's t-test, with Holm's correction. Five runs a side allow a better one",
        [PERMUTATION_TEST] = "permutation test, over all rows at once (Westfall-Young max-T)"};
    const struct comparison *comparison = verdict->comparison;
    say(&verdict->notes, new_text("Test: %s.", tests[comparison->test]));
    if (comparison->witness_count > 0)
        say(&verdict->notes,
            new_text("Net is the change without the machine's speed, as %d rows show it.",
                     comparison->witness_count));
    if (comparison->test != NO_TEST && comparison->design.order == IN_A_ROW)
        say(&verdict->notes,
            new_text(
                "The sides did not take turns, so a machine that changed between them looks like "
                "a change. rt-timing compare lets them."));
}

static void note_origin(struct verdict *verdict, int side)
{
    const struct sides *sides = &verdict->comparison->sides;
    const struct rtt_origin *origin = &sides->runs[side ? sides->old_count : 0]->origin;
    if (!origin->command)
        return;
    struct sentence *note = say(&verdict->notes, new_text(side ? "New:" : "Old:"));
    const char *texts[] = {origin->label, origin->command, origin->host, origin->date};
    for (int i = 0; i < COUNT_OF(texts); i++)
        if (texts[i])
            add_name(note, new_text("%s", texts[i]));
}

/* ---- The headline ---- */

/* "more than 5% slower", as far as those rows have that in common. */
static char *limit_of(const struct comparison *comparison, bool of_failures)
{
    const struct change *first = NULL;
    bool is_one_bound = true, are_times = true;
    for (const struct change *change = comparison->changes;
         change < comparison->changes + comparison->count; change++) {
        if (of_failures ? !change->fails : !change->is_gated)
            continue;
        first = first ? first : change;
        is_one_bound &= change->bound_percent == first->bound_percent;
        are_times &= !of_failures || change->row->unit == NANOSECONDS;
    }
    if (!first || !is_one_bound)
        return new_text("past the threshold");
    return new_text("more than %g%% %s", first->bound_percent, are_times ? "slower" : "worse");
}

/* One noisy row may need far more runs than the rest, so this also says what settles most. */
static char *remedy_of(const struct comparison *comparison)
{
    int64_t *needs = new_array(comparison->unsettled_count, sizeof *needs), *next = needs;
    for (int i = 0; i < comparison->count; i++)
        if (comparison->changes[i].missing_runs > 0)
            *next++ = comparison->changes[i].missing_runs;
    int half = (int)summarize(needs, comparison->unsettled_count).median;
    int all = comparison->missing_runs;
    free(needs);
    if (half >= MAX_RUNS)
        return new_text("Even %d more runs a side may not settle it", MAX_RUNS);
    if (all >= MAX_RUNS)
        return new_text("About %d more runs a side would settle half of them", half);
    if (all > 2 * half)
        return new_text("About %d more runs a side would settle half of them, and %d all", half,
                        all);
    return new_text("About %d more runs a side would settle it", all);
}

static char *undecided_headline(const struct comparison *comparison, const char *limit)
{
    int count = comparison->unsettled_count;
    char *remedy = remedy_of(comparison);
    char *headline = comparison->options->threshold_count
                         ? new_text("CANNOT TELL: %d row%s may be %s. %s.", count,
                                    rtt_plural(count), limit, remedy)
                         : new_text("CANNOT TELL whether %d row%s changed. %s.", count,
                                    rtt_plural(count), remedy);
    free(remedy);
    return headline;
}

static char *headline_of(const struct comparison *comparison, const char *limit)
{
    int failures = comparison->failure_count;
    switch (comparison_outcome(comparison)) {
    case FAILED:
        return new_text("FAIL: %d row%s %s.", failures, failures == 1 ? " is" : "s are", limit);
    case RUNS_FAILED:
        return new_text("FAIL: not all runs succeeded, so these figures prove nothing.");
    case UNDECIDED:
        return undecided_headline(comparison, limit);
    default:
        if (comparison->options->threshold_count)
            return new_text("OK: no row is %s.", limit);
        return new_text(count_answers(comparison, true, CHANGED) +
                                count_answers(comparison, false, CHANGED)
                            ? "CHANGED: the rows that are listed, and no others."
                            : "UNCHANGED: every row is within its bound.");
    }
}

void verdict_make(struct verdict *verdict, const struct comparison *comparison)
{
    *verdict = (struct verdict){.comparison = comparison};
    warn(verdict);
    note_counts(verdict);
    note_unchanged(verdict);
    note_unsettled(verdict);
    note_left_out(verdict, false);
    note_left_out(verdict, true);
    note_whole(verdict);
    note_origin(verdict, 0);
    note_origin(verdict, 1);
    note_method(verdict);
    char *limit = limit_of(comparison, comparison->failure_count > 0);
    verdict->headline.words = headline_of(comparison, limit);
    free(limit);
}

static void free_sentences(struct sentences *sentences)
{
    for (int i = 0; i < sentences->count; i++) {
        for (int name = 0; name < sentences->all[i].name_count; name++)
            free(sentences->all[i].names[name]);
        free(sentences->all[i].names);
        free(sentences->all[i].words);
    }
    free(sentences->all);
}

void verdict_free(struct verdict *verdict)
{
    free_sentences(&verdict->warnings);
    free_sentences(&verdict->notes);
    free(verdict->headline.words);
}
