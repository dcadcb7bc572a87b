#include "clock/model.h"

#include "base/assert.h"
#include "clock/coarse.h"
#include "clock/trust.h"

enum {
    /* A hidden loss shows only when a window ends. So a window is 1/32 of the quiet time before it,
     * within these bounds, and each unusual loss takes 256 times its length off that time. */
    MODEL_SHORT_WINDOW_NS = 250000,
    MODEL_LONG_WINDOW_NS = 12000000,
    MODEL_QUIET_WINDOWS = 32,
    MODEL_PENALTY = 256,
    /* A lead is worked off by running at most 1/32 slow, so that no later zone reads 0. */
    MODEL_SLOWEST = 32,
    MODEL_BACKGROUND_NS = 32000000, /* the time over which `background` is averaged */
    MODEL_ALLOWANCE_NS = 10000000,  /* the time for which allowance is saved up */
    MODEL_INTERRUPT_NS = 20000,     /* no more of an unusual loss counts as background */
    MODEL_RETRIAL_NS = 512000,      /* the hidden loss that withdraws trust, on average */
    MODEL_CPU_UNIT_NS = 128,        /* of a site's `cpu` */
    MODEL_DRIFT = 2000,             /* two clocks drift apart by at most one part in this many */
    MODEL_SLEEP_NS = 49152,         /* the kernel's timers add this much to the shortest sleep */
    MODEL_LONG_FALL_NS = 500000,
    MODEL_FIRST_RATE_SPAN_NS = 50000,
    MODEL_LAST_RATE_SPAN_NS = 1000000000,
    MODEL_RATE_PRECISION = 500
};

static const double MODEL_UNIT_SCALE = (double)((uint64_t)1 << RTT_SCALE_BITS);

static int64_t model_clamp(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

/* ---- The counter's rate ---- */

static double model_ns(const struct rtt_clock *clock, uint64_t ticks)
{
    return (double)(int64_t)ticks * (double)(int64_t)clock->rate.scale / MODEL_UNIT_SCALE;
}

static void model_begin_rate(struct rtt_clock *clock, const struct rtt_reading *reading,
                             int64_t span_ns)
{
    clock->rate.tick = reading->tick;
    clock->rate.blur = reading->tick - reading->tick_before;
    clock->rate.wall_ns = reading->wall_ns;
    clock->rate.span_ns = span_ns;
}

/* The counter jumps or changes its rate when a machine is suspended, or a guest moves to another
 * host. Either shows as a disagreement with the wall clock. */
static bool model_rate_holds(const struct rtt_clock *clock, const struct rtt_reading *reading)
{
    int64_t span_ns = reading->wall_ns - clock->rate.wall_ns;
    uint64_t ticks = reading->tick - clock->rate.tick;
    if (clock->rate.span_ns == 0 || span_ns < 0 || (int64_t)ticks < 0)
        return false;
    double error_ns = model_ns(clock, ticks) - (double)span_ns;
    double blur_ns = model_ns(clock, clock->rate.blur + reading->tick - reading->tick_before);
    double allowed_ns = (double)span_ns / 100 + blur_ns + RTT_JITTER_NS;
    return clock->rate.scale == 0 || (error_ns < allowed_ns && -error_ns < allowed_ns);
}

/* Measures the rate over ever longer spans of the readings that are taken anyway. */
static void model_refine_rate(struct rtt_clock *clock, const struct rtt_reading *reading)
{
    if (!model_rate_holds(clock, reading)) {
        clock->rate.scale = 0;
        model_begin_rate(clock, reading, MODEL_FIRST_RATE_SPAN_NS);
        return;
    }
    int64_t span_ns = reading->wall_ns - clock->rate.wall_ns;
    if (span_ns < clock->rate.span_ns)
        return;

    /* An interrupt between the counter's two reads blurs the moment of a reading. */
    uint64_t ticks = reading->tick - clock->rate.tick;
    uint64_t blur = reading->tick - reading->tick_before, tolerance = ticks / MODEL_RATE_PRECISION;
    if (blur >= tolerance || clock->rate.blur >= tolerance) {
        if (blur < clock->rate.blur / 4)
            model_begin_rate(clock, reading, clock->rate.span_ns);
        return;
    }
    double scale = (double)span_ns / (double)ticks * MODEL_UNIT_SCALE;
    clock->rate.scale = scale >= MODEL_SLOWEST && scale < 1e15 ? (uint64_t)scale : 0;
    model_begin_rate(clock, reading,
                     model_clamp(clock->rate.span_ns * 4, 0, MODEL_LAST_RATE_SPAN_NS));
}

/* ---- Where a loss lay ---- */

static struct rtt_stretch model_stretch(struct rtt_clock *clock, struct rtt_site *site,
                                        const struct rtt_reading *reading)
{
    struct rtt_stretch stretch = {.site = site, .is_stamp = reading->is_stamp};
    int64_t wall_ns = model_clamp(reading->wall_ns - clock->anchor_wall_ns, 0, INT64_MAX);
    int64_t believed_ns = RTT_GET(clock->last_ns) - (clock->anchor_ns - clock->return_ns);
    if (clock->scale != clock->rate.scale && clock->scale != 0)
        believed_ns =
            (int64_t)((double)believed_ns * (double)clock->rate.scale / (double)clock->scale);
    stretch.believed_ns = model_clamp(believed_ns, 0, wall_ns);
    stretch.gap_ns = wall_ns - stretch.believed_ns;

    double took = model_ns(clock, reading->tick - reading->first_tick);
    int64_t ask_ns = took > 0 && took < (double)stretch.gap_ns ? (int64_t)took : 0;
    /* This follows the usual cost closely, and an interruption hardly moves it. */
    if (ask_ns > 0 && clock->ask_ns > 0)
        clock->ask_ns += model_clamp(ask_ns - clock->ask_ns, -ask_ns * 8, clock->ask_ns) / 16;
    else if (ask_ns > 0)
        clock->ask_ns = model_clamp(ask_ns, 1, (int64_t)2 * RTT_JITTER_NS);
    stretch.delay_ns = model_clamp(ask_ns - clock->ask_ns, 0, ask_ns);

    int64_t seen_ns = stretch.gap_ns + clock->return_ns - ask_ns;
    if (clock->scale != clock->rate.scale && clock->rate.scale != 0)
        seen_ns = (int64_t)((double)seen_ns * (double)clock->scale / (double)clock->rate.scale);
    if (seen_ns >= 1 << RTT_SHORT_GAP_BITS && seen_ns < 1 << RTT_LONG_GAP_BITS)
        stretch.class_bit = (uint64_t)1 << rtt_gap_class((uint32_t)seen_ns);
    stretch.is_suspect = seen_ns >= 1 << RTT_SHORT_GAP_BITS &&
                         !((site->believed | clock->presumed) & stretch.class_bit);
    return stretch;
}

/* The part of a loss that lay in the stretch's last gap. A suspect gap takes all of a loss that
 * fits in it. Its site keeps in `cpu` the least that was left of late, for the times when a hidden
 * loss comes on top. Any other gap is no likelier a place than the believed ones, and takes its
 * share by length, though never enough to bend it. */
static int64_t model_own_loss(const struct rtt_stretch *stretch, int64_t lost_ns)
{
    struct rtt_site *site = stretch->site;
    int64_t gap_ns = stretch->gap_ns;
    if (stretch->is_suspect && lost_ns < gap_ns) {
        int64_t most =
            model_clamp(site->cpu ? site->cpu * 9 / 8 + 1 : INT64_MAX, 1, RTT_MOST_SITE_CPU);
        if (lost_ns > RTT_JITTER_NS)
            site->cpu = model_clamp((gap_ns - lost_ns) / MODEL_CPU_UNIT_NS, 1, most);
        return lost_ns;
    }
    if (stretch->is_suspect && (site->cpu || lost_ns - gap_ns < gap_ns / 4)) {
        int64_t cpu_ns = site->cpu ? (int64_t)site->cpu * MODEL_CPU_UNIT_NS : RTT_JITTER_NS;
        cpu_ns = cpu_ns < gap_ns ? cpu_ns : gap_ns / 2;
        return model_clamp(gap_ns - cpu_ns, lost_ns - stretch->believed_ns, gap_ns);
    }
    int64_t delay_ns = stretch->delay_ns < lost_ns ? stretch->delay_ns : lost_ns;
    int64_t rest_ns = gap_ns - delay_ns;
    double share = (double)rest_ns / (double)(rest_ns + stretch->believed_ns + 1);
    int64_t own_ns =
        model_clamp((int64_t)((double)(lost_ns - delay_ns) * share), 0, rest_ns / MODEL_SLOWEST);
    return model_clamp(delay_ns + own_ns, lost_ns - stretch->believed_ns, gap_ns);
}

/* Interrupts, the hypervisor and other processes take from all zones alike, and working off the
 * lead gives that back alike. Only a loss well above their usual share points at a site. */
static void model_weigh_hidden(struct rtt_clock *clock, const struct rtt_stretch *stretch,
                               int64_t hidden_ns)
{
    double believed_ns = (double)stretch->believed_ns, allowed = 3 * clock->background;
    int64_t allowance_ns = model_clamp(clock->allowance_ns + (int64_t)(allowed * believed_ns), 0,
                                       (int64_t)(allowed * MODEL_ALLOWANCE_NS));
    int64_t unusual_ns = model_clamp(hidden_ns - allowance_ns, 0, hidden_ns);
    clock->allowance_ns = allowance_ns - (hidden_ns - unusual_ns);
    clock->quiet_ns -= unusual_ns * MODEL_PENALTY;
    bool has_suspects = rtt_trust_suspect(clock, unusual_ns);

    /* A site that loses a little in each gap looks like the background. So all sites earn their
     * trust again now and then, and the sooner the more is hidden. */
    bool is_heavy = unusual_ns > RTT_JITTER_NS && unusual_ns > stretch->believed_ns / 64;
    if (is_heavy || rtt_clock_draw(clock, MODEL_RETRIAL_NS) < hidden_ns + 8 * unusual_ns)
        rtt_trust_withdraw(clock);

    /* A rare phase behind a shared site must not come to pass for the background. */
    if (has_suspects && stretch->is_stamp)
        return;
    double counted_ns = (double)model_clamp(hidden_ns, 0, allowance_ns + MODEL_INTERRUPT_NS);
    clock->background +=
        (counted_ns - clock->background * believed_ns) / (believed_ns + MODEL_BACKGROUND_NS);
}

/* As a process starts nearly every site is new, and proving each would cost more than all its
 * probes. So while the windows are at their shortest, gaps too short for a sleep are presumed. The
 * first short loss ends that for good, so at most one such window is wrong. */
static void model_presume(struct rtt_clock *clock, int64_t hidden_ns, int64_t own_ns)
{
    const int64_t switch_ns = 1 << RTT_SHORT_GAP_BITS;
    if (hidden_ns >= switch_ns || (own_ns >= switch_ns && own_ns < MODEL_SLEEP_NS) ||
        clock->quiet_ns > (int64_t)MODEL_SHORT_WINDOW_NS * MODEL_QUIET_WINDOWS)
        clock->may_presume = false;
    clock->presumed = clock->may_presume ? ((uint64_t)1 << rtt_gap_class(MODEL_SLEEP_NS)) - 1 : 0;
}

/* Returns the CPU time to give to the stretch's last gap. */
static int64_t model_fine_gap(struct rtt_clock *clock, const struct rtt_stretch *stretch,
                              const struct rtt_reading *reading)
{
    int64_t wall_ns = stretch->believed_ns + stretch->gap_ns;
    int64_t lost_ns = model_clamp(wall_ns - (reading->cpu_ns - clock->anchor_cpu_ns), 0, wall_ns);
    int64_t own_ns = model_own_loss(stretch, lost_ns);
    RTT_ASSERT(own_ns >= 0 && own_ns <= stretch->gap_ns);
    /* The scheduler likes to preempt a thread as it returns from the kernel. That says nothing of
     * the site. */
    if (stretch->delay_ns < RTT_JITTER_NS || stretch->delay_ns < own_ns / 2 ||
        own_ns <= RTT_JITTER_NS)
        rtt_trust_judge(clock, stretch, own_ns);
    /* A loss among presumed gaps says nothing against the classes that sites have proved. */
    if (!clock->presumed)
        model_weigh_hidden(clock, stretch, lost_ns - own_ns);
    model_presume(clock, lost_ns - own_ns, own_ns);
    return stretch->gap_ns - own_ns;
}

/* ---- The next window ---- */

static int64_t model_next_window(struct rtt_clock *clock, const struct rtt_stretch *stretch,
                                 int64_t wall_ns, int64_t ran_ns)
{
    clock->quiet_ns = model_clamp(clock->quiet_ns + stretch->believed_ns + ran_ns, 0,
                                  (int64_t)MODEL_LONG_WINDOW_NS * MODEL_QUIET_WINDOWS);
    int64_t window_ns = clock->window_end_ns - wall_ns;
    if (window_ns < RTT_JITTER_NS || window_ns > MODEL_LONG_WINDOW_NS) {
        window_ns = model_clamp(clock->quiet_ns / MODEL_QUIET_WINDOWS, MODEL_SHORT_WINDOW_NS,
                                MODEL_LONG_WINDOW_NS);
        window_ns -= rtt_clock_draw(clock, (uint32_t)window_ns / 4);
        clock->window_end_ns = wall_ns + window_ns;
    }
    /* A site that blocks would take the blame for losses hidden before it. So one window in four
     * ends just before that site's next turn is due. */
    bool was_lossy = stretch->is_suspect && stretch->gap_ns - ran_ns > RTT_JITTER_NS;
    if (was_lossy && stretch->believed_ns >= 1 << RTT_SHORT_GAP_BITS &&
        stretch->believed_ns < window_ns && rtt_clock_draw(clock, 4) == 0)
        return stretch->believed_ns - rtt_clock_draw(clock, (uint32_t)stretch->believed_ns / 2);
    return window_ns;
}

static void model_anchor(struct rtt_clock *clock, const struct rtt_reading *reading, int64_t now_ns,
                         int64_t window_ns)
{
    clock->anchor_tick = reading->tick;
    clock->return_ns = clock->ask_ns / 2;
    clock->anchor_ns = now_ns + clock->return_ns;
    clock->anchor_cpu_ns = reading->cpu_ns;
    clock->anchor_wall_ns = reading->wall_ns;
    clock->coarse.switches = reading->switches;
    memset(clock->seen, 0, sizeof clock->seen);

    uint64_t scale = clock->rate.scale;
    int64_t lead_ns = model_clamp(now_ns - reading->cpu_ns - reading->step_ns, 0,
                                  MODEL_LONG_WINDOW_NS / MODEL_SLOWEST);
    clock->scale = scale - (uint64_t)((double)scale * (double)lead_ns / MODEL_LONG_WINDOW_NS);
    clock->window_ticks = scale ? ((uint64_t)window_ns << RTT_SCALE_BITS) / scale : 0;
    clock->has_anchor = true;
}

/* ---- Readings ---- */

int64_t rtt_clock_waited(struct rtt_clock *clock, int64_t now_ns, int64_t wall_ns)
{
    int64_t offset = wall_ns - now_ns;
    int64_t waited = clock->has_offset ? offset - RTT_GET(clock->wall_offset) : 0;
    /* An interrupt between the two clocks of a reading looks like waiting, and then like as much
     * negative waiting. So the offset follows a small fall only as fast as clocks drift apart. */
    int64_t fall_ns = -waited - RTT_JITTER_NS;
    int64_t drift_ns = (now_ns - RTT_GET(clock->last_ns)) / MODEL_DRIFT;
    if (waited >= 0)
        RTT_PUT(clock->wall_offset, offset);
    else if (fall_ns > 0)
        rtt_bump(&clock->wall_offset,
                 fall_ns < MODEL_LONG_FALL_NS && drift_ns < fall_ns ? -drift_ns : -fall_ns);
    atomic_signal_fence(memory_order_seq_cst);
    clock->has_offset = true;
    return waited > 0 ? waited : 0;
}

/* What running slow took from the believed gaps is waiting too, but not the last gap's. It goes to
 * the gaps in which windows end, which are a fair sample of all. */
static void model_add_waiting(struct rtt_clock *clock, const struct rtt_stretch *stretch,
                              int64_t now_ns, int64_t wall_ns)
{
    int64_t waited_ns = rtt_clock_waited(clock, now_ns, wall_ns) + clock->unplaced_ns;
    int64_t own_ns = stretch->gap_ns - (now_ns - RTT_GET(clock->last_ns));
    bool is_sample = wall_ns > clock->window_end_ns - RTT_JITTER_NS;
    int64_t placed_ns = is_sample ? waited_ns : model_clamp(own_ns, 0, waited_ns);
    clock->unplaced_ns = waited_ns - placed_ns;
    rtt_bump(&clock->waited_ns, placed_ns);
}

int64_t rtt_clock_resync(struct rtt_clock *clock, struct rtt_site *site,
                         const struct rtt_reading *reading)
{
    int64_t last_ns = RTT_GET(clock->last_ns), now_ns, window_ns = MODEL_SHORT_WINDOW_NS;
    if (clock->has_anchor) {
        struct rtt_stretch stretch = model_stretch(clock, site, reading);
        int64_t ran_ns = reading->step_ns ? rtt_coarse_gap(clock, &stretch, reading)
                                          : model_fine_gap(clock, &stretch, reading);
        int64_t lead_ns = last_ns + ran_ns - reading->cpu_ns - reading->step_ns;
        now_ns = last_ns + ran_ns - model_clamp(lead_ns, 0, ran_ns / MODEL_SLOWEST);
        if (!reading->step_ns && now_ns < reading->cpu_ns)
            now_ns = reading->cpu_ns;
        model_add_waiting(clock, &stretch, now_ns, reading->wall_ns);
        window_ns = model_next_window(clock, &stretch, reading->wall_ns, ran_ns);
    } else {
        now_ns = reading->cpu_ns > last_ns ? reading->cpu_ns : last_ns;
        rtt_bump(&clock->waited_ns, rtt_clock_waited(clock, now_ns, reading->wall_ns));
        clock->coarse.offset_ns = reading->wall_ns - reading->cpu_ns;
        clock->coarse.owed_ns = 0;
    }
    RTT_ASSERT(now_ns >= last_ns);
    rtt_bump(&clock->asked_ns, clock->ask_ns);
    model_refine_rate(clock, reading);
    model_anchor(clock, reading, now_ns, window_ns);
    return now_ns;
}

/* Each shift is one store, after which the step no longer shows. So a jump out of here can neither
 * lose time nor make a step count twice. */
bool rtt_clock_undo_steps(struct rtt_clock *clock, struct rtt_reading *reading)
{
    int64_t last_ns = RTT_GET(clock->last_ns), cpu_before_ns = RTT_GET(clock->read_cpu_ns);
    int64_t cpu_ns = reading->cpu_ns + RTT_GET(clock->cpu_shift);
    bool stepped = cpu_ns < cpu_before_ns;
    if (stepped) {
        cpu_ns = last_ns > cpu_before_ns ? last_ns : cpu_before_ns;
        RTT_PUT(clock->cpu_shift, cpu_ns - reading->cpu_ns);
    }
    reading->cpu_ns = cpu_ns;
    RTT_PUT(clock->read_cpu_ns, cpu_ns);

    if (reading->wall_ns >= 0) {
        int64_t wall_ns = reading->wall_ns + RTT_GET(clock->wall_shift);
        int64_t wall_before_ns = RTT_GET(clock->read_wall_ns);
        if (wall_ns < wall_before_ns) {
            stepped = true;
            /* The gap is taken to have had no waiting. */
            wall_ns = model_clamp(cpu_ns + RTT_GET(clock->wall_offset), wall_before_ns, INT64_MAX);
            RTT_PUT(clock->wall_shift, wall_ns - reading->wall_ns);
        }
        reading->wall_ns = wall_ns;
        RTT_PUT(clock->read_wall_ns, wall_ns);
    }
    if (stepped)
        rtt_clock_recover(clock);
    /* A thread may start from a time that included a lead, which is no step of its clock. */
    stepped &= clock->was_read;
    clock->was_read = true;
    return stepped;
}

void rtt_clock_restart(struct rtt_clock *clock, int64_t cpu_ns)
{
    clock->window_ticks = 0;
    clock->was_read = clock->has_offset = clock->has_anchor = false;
    clock->quiet_ns = clock->unplaced_ns = clock->coarse.blind_until_ns = 0;
    RTT_PUT(clock->last_ns, cpu_ns);
    RTT_PUT(clock->read_cpu_ns, cpu_ns);
    RTT_PUT(clock->read_wall_ns, 0);
    RTT_PUT(clock->cpu_shift, 0);
    RTT_PUT(clock->wall_shift, 0);
    RTT_PUT(clock->wall_offset, 0);
}

/* The next reading then starts afresh from last_ns and the cells, which are never half written. */
void rtt_clock_recover(struct rtt_clock *clock)
{
    clock->window_ticks = 0;
    clock->has_anchor = false;
    clock->rate.span_ns = 0;
    clock->quiet_ns = clock->unplaced_ns = clock->ask_ns = clock->allowance_ns = 0;
    clock->background = 0;
    memset(clock->seen, 0, sizeof clock->seen);
}
