/* Timing a part costs several times what the shortest tasks take. So a thread that meets only hot
 * parts times a few, counts a few thousand, and begins again.
 *
 * A gap is timed as a whole, and that time is shared out by the counts and the timed parts' means.
 * So a region's sum stays exact. Time that the means do not explain was in some long part. To find
 * that, the thread looks at the kernel's tick every few parts, and at each if it can afford to.
 *
 * The library's own sampling does not serve here. It learns path by path, which recursion defeats,
 * and it would give a long task in a gap to the zone around it. */
#include "gap.h"

#include "runtime.h"

#include <stdatomic.h>

enum {
    BURST_PARTS = 16,
    LEAST_GAP_PARTS = 2048, /* lengths are random, so that no period of the program hides in them */

    /* Each microsecond pays for one timed part, which keeps their cost to about 5%. */
    NS_PER_OWED_PART = 1024,
    MOST_OWED_PARTS = 65536,
    LEAST_OWED_PARTS = -64,
    LONG_PART_NS = 4096, /* such a part is no sample of the others */
    MEAN_MEMORY = 32,
    GAP_MEMORY = 256,

    /* A look at each part is too dear for parts that are shorter than this on average. */
    WATCHED_PART_NS = 40,
    WIDE_STRIDE = 31,
    PARTS_PER_DECLARATION = 16
};

/* What is spent beyond what the library declares of its own probes, in clock reads, as
 * `make bench-openmp` shows it: on a timed part, and on a run that libomp tells its tool of. */
static const double TIMED_PART_READS = 2.5, TOLD_RUN_READS = 1.8;

static int64_t coarse_now(void)
{
    return read_clock(CLOCK_MONOTONIC_COARSE);
}

static double cost_of(int64_t (*read)(void), _Atomic double *measured)
{
    enum { ROUNDS = 4, READS = 32 };
    if (*measured > 0)
        return *measured;
    int64_t best = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t start = wall_now();
        for (int i = 0; i < READS; i++)
            read();
        int64_t spent = wall_now() - start;
        best = spent < best ? spent : best;
    }
    *measured = (double)best / READS;
    return *measured;
}

static double read_cost_ns(void)
{
    static _Atomic double measured;
    return cost_of(rt_timing_now, &measured);
}

static double look_cost_ns(void)
{
    static _Atomic double measured;
    return cost_of(coarse_now, &measured);
}

/* Waits for a turn are timed at their entry points on both runtimes. */
static double reads_for_run(const struct tally *tally)
{
    bool is_turn =
        tally->wait == WAIT_CRITICAL || tally->wait == WAIT_ORDERED || tally->wait == WAIT_LOCK;
    return tool_is_attached && !is_turn ? TOLD_RUN_READS : 0;
}

static double least(double a, double b)
{
    return a < b ? a : b;
}

static double most(double a, double b)
{
    return a > b ? a : b;
}

static void owe_parts(struct tally *tally, int64_t parts)
{
    parts += tally->owed_parts;
    parts = parts < LEAST_OWED_PARTS ? LEAST_OWED_PARTS : parts;
    tally->owed_parts = parts < MOST_OWED_PARTS ? (int)parts : MOST_OWED_PARTS;

    /* A team's phases and its wall times are taken at barriers, so those are always timed. */
    tally->is_hot = parts <= 0 && tally->wait != WAIT_BARRIER && tally->wait != WAIT_JOIN;
    if (tally->is_hot && !tally->is_listed) {
        tally->is_listed = true;
        tally->next_listed = self.gap.listed;
        self.gap.listed = tally;
    }
}

void gap_note_part(struct tally *tally, int64_t cpu_ns)
{
    if (cpu_ns < LONG_PART_NS)
        tally->mean_ns += ((double)cpu_ns - tally->mean_ns) / MEAN_MEMORY;
    owe_parts(tally, cpu_ns / NS_PER_OWED_PART - 1);
    self.gap.hot_streak = tally->is_hot ? self.gap.hot_streak + 1 : 0;
    if (++tally->timed_parts == PARTS_PER_DECLARATION) {
        double reads = TIMED_PART_READS + reads_for_run(tally) / 2;
        rt_timing_probe_cost(tally->timer,
                             (int64_t)(PARTS_PER_DECLARATION * reads * read_cost_ns()));
        tally->timed_parts = 0;
    }
}

bool gap_is_due(void)
{
    return self.gap.hot_streak >= BURST_PARTS && self.top->tally->is_hot;
}

void gap_begin(void)
{
    struct gap *gap = &self.gap;
    gap->stride = gap->recent_ns < WATCHED_PART_NS * gap->recent_parts ? WIDE_STRIDE : 1;
    gap->parts_to_look = gap->stride;
    gap->random = gap->random * 1664525 + 1013904223;
    gap->parts_left = LEAST_GAP_PARTS + (int)(gap->random >> 16) % (2 * LEAST_GAP_PARTS);
    gap->tick_ns = coarse_now();
    gap->zone_depth = rt_timing_depth();
    gap->is_open = true;
    self.top->tally->resumed++;
    self.charged_until_ns = rt_timing_now();
}

bool gap_look(void)
{
    struct gap *gap = &self.gap;
    gap->parts_to_look = 0;
    if (!gap->is_open || (gap->parts_left -= gap->stride) <= 0 || coarse_now() != gap->tick_ns)
        return false;
    gap->parts_to_look = gap->stride;
    return true;
}

static double parts_of(const struct tally *tally)
{
    return (double)(tally->begun + tally->resumed);
}

/* How a gap's time is shared out. */
struct fit {
    double gap_ns;
    double timing_ns; /* what being timed adds to a part, and so is in each mean */
    double scale;     /* of the means less that */
    double hidden_ns; /* in long parts; it goes to the suspect */
    double doubt_ns;  /* how much of that may be another's */
    double blur_ns;   /* how far the time of one part may be off */
    double cost_ns;   /* of counting a part */
};

static struct fit fit_gap(double gap_ns, bool has_ticked)
{
    enum { MOST_TIMING_READS = 8 };
    struct gap *gap = &self.gap;
    double parts = 0, reads = 0, expected_ns = 0, timing_ns = MOST_TIMING_READS * read_cost_ns();
    for (const struct tally *tally = gap->listed; tally; tally = tally->next_listed) {
        parts += parts_of(tally);
        reads += (double)tally->begun * reads_for_run(tally);
        expected_ns += parts_of(tally) * tally->mean_ns;
        if (parts_of(tally) > 0)
            timing_ns = least(timing_ns, tally->mean_ns - 1);
    }
    gap->recent_parts += parts - gap->recent_parts / GAP_MEMORY;
    gap->recent_ns += gap_ns - gap->recent_ns / GAP_MEMORY;

    timing_ns = most(least(timing_ns, (expected_ns - gap_ns) / parts), 0);
    expected_ns = most(expected_ns - parts * timing_ns, 1);
    struct fit fit = {.gap_ns = gap_ns, .timing_ns = timing_ns, .scale = gap_ns / expected_ns};
    fit.cost_ns = reads * read_cost_ns() / parts + look_cost_ns() / gap->stride;
    fit.doubt_ns = most(gap_ns - expected_ns, 0);
    /* Timing does not add the same to all parts. */
    fit.blur_ns = most(read_cost_ns() / 2, (expected_ns - gap_ns) / parts);
    if (has_ticked)
        gap->suspect = self.top->tally;
    if (gap_ns > expected_ns && gap->suspect && parts_of(gap->suspect) > 0) {
        fit.scale = 1;
        fit.hidden_ns = gap_ns - expected_ns;
    }

    /* If it looked at each part, all before the last one lay within one tick. */
    struct timespec tick;
    if (has_ticked && gap->stride == 1 && clock_getres(CLOCK_MONOTONIC_COARSE, &tick) == 0)
        fit.doubt_ns = least(fit.doubt_ns, (double)tick.tv_nsec);
    return fit;
}

static void settle(struct tally *tally, const struct fit *fit)
{
    double parts = parts_of(tally);
    double share_ns = parts * (tally->mean_ns - fit->timing_ns) * fit->scale +
                      (tally == self.gap.suspect ? fit->hidden_ns : 0);
    int64_t cpu_ns = (int64_t)share_ns,
            error_ns = (int64_t)least(fit->doubt_ns + parts * fit->blur_ns,
                                      most(share_ns, fit->gap_ns - share_ns));
    if (!tally->encloses)
        rt_timing_estimate(tally->timer, tally->begun, cpu_ns, error_ns);
    if (tally->construct)
        construct_estimate(tally->construct, tally->ended, tally->ended_ns + cpu_ns, error_ns);
    if (tally->construct && self.work)
        self.work->cpu_ns += cpu_ns;
    rt_timing_probe_cost(tally->timer, (int64_t)(parts * fit->cost_ns));
    owe_parts(tally, (int64_t)fit->hidden_ns / NS_PER_OWED_PART);
    tally->begun = tally->resumed = tally->ended = tally->ended_ns = 0;
}

void gap_end(void)
{
    struct gap *gap = &self.gap;
    double gap_ns = most((double)(rt_timing_now() - self.charged_until_ns), 0);
    struct fit fit = fit_gap(gap_ns, coarse_now() != gap->tick_ns);
    for (struct tally **link = &gap->listed, *tally; (tally = *link);) {
        if (parts_of(tally) > 0)
            settle(tally, &fit);
        tally->is_listed = tally->is_hot;
        if (tally->is_listed)
            link = &tally->next_listed;
        else
            *link = tally->next_listed;
    }
    gap->is_open = false;
    gap->parts_to_look = gap->hot_streak = 0;
    self.charged_until_ns = rt_timing_now();
}
