#include "clock/model.h"

enum {
    /* Below this, a difference between wall and CPU time is the jitter of reading them. */
    MODEL_JITTER_NS = 1000,
    /* Each nanosecond that may have gone to the wrong zone is followed by this many of strict
     * checking, which bounds the error at 1/256 of any run. */
    MODEL_PENALTY = 256,
    /* Quiet running pays for up to this much of a penalty in advance, so that a stray switch costs
     * a busy thread nothing. */
    MODEL_CREDIT_NS = 10000000,
    MODEL_FIRST_RATE_SPAN_NS = 50000,
    MODEL_LAST_RATE_SPAN_NS = 1000000000,
    MODEL_RATE_PRECISION = 500
};

static void model_begin_rate(struct rtt_clock *clock, const struct rtt_reading *reading,
                             int64_t span_ns)
{
    clock->rate_tick = reading->tick;
    clock->rate_blur = reading->tick - reading->tick_before;
    clock->rate_wall_ns = reading->wall_ns;
    clock->rate_span_ns = span_ns;
}

static void model_forget_rate(struct rtt_clock *clock, const struct rtt_reading *reading)
{
    clock->scale = 0;
    model_begin_rate(clock, reading, MODEL_FIRST_RATE_SPAN_NS);
}

/* Measures the rate over ever longer spans of the readings that are taken anyway. */
static void model_refine_rate(struct rtt_clock *clock, const struct rtt_reading *reading)
{
    int64_t span_ns = reading->wall_ns - clock->rate_wall_ns;
    int64_t ticks = (int64_t)(reading->tick - clock->rate_tick);
    if (clock->rate_span_ns == 0 || span_ns < 0 || ticks < 0) {
        model_forget_rate(clock, reading);
        return;
    }
    if (span_ns < clock->rate_span_ns)
        return;

    /* An interrupt may have come between the two clocks of a reading. */
    uint64_t blur = reading->tick - reading->tick_before;
    uint64_t tolerance = (uint64_t)ticks / MODEL_RATE_PRECISION;
    if (blur >= tolerance || clock->rate_blur >= tolerance) {
        if (blur < clock->rate_blur / 4)
            model_begin_rate(clock, reading, clock->rate_span_ns);
        return;
    }

    double scale = (double)span_ns / (double)ticks * (double)((uint64_t)1 << RTT_SCALE_BITS);
    double change = clock->scale ? scale / (double)clock->scale : 1;
    /* A counter that ran on while the machine was suspended shows as a jump in its rate. */
    if (change < 0.99 || change > 1.01 || scale < 1 || scale > 1e15) {
        model_forget_rate(clock, reading);
        return;
    }
    clock->scale = (uint64_t)scale;
    int64_t next_span_ns = clock->rate_span_ns * 4;
    model_begin_rate(clock, reading,
                     next_span_ns < MODEL_LAST_RATE_SPAN_NS ? next_span_ns
                                                            : MODEL_LAST_RATE_SPAN_NS);
}

/* The time off the CPU that may have hidden in the gaps believed since the last answer. */
static int64_t model_hidden_loss(struct rtt_clock *clock, const struct rtt_reading *reading,
                                 int64_t (*count_switches)(void))
{
    int64_t lost =
        (reading->wall_ns - clock->anchor_wall_ns) - (reading->cpu_ns - clock->anchor_ns);
    if (lost <= MODEL_JITTER_NS)
        return 0;
    int64_t before = clock->switches;
    clock->switches = count_switches();
    int64_t hidden = RTT_GET(clock->last_ns) - clock->anchor_ns;
    if (clock->switches >= 0 && before >= 0) {
        /* With no switch, it was interrupts or the hypervisor, which take from all zones alike. A
         * switch hides no more than a believed gap holds, so a greater loss shows one in this gap.
         */
        int64_t could_hide = (clock->switches - before) * RTT_LOOSE_GAP_NS;
        if (could_hide > 0 && lost >= could_hide)
            could_hide -= RTT_LOOSE_GAP_NS;
        hidden = could_hide < hidden ? could_hide : hidden;
    }
    return lost < hidden ? lost : hidden;
}

static void model_choose_gap_limit(struct rtt_clock *clock, const struct rtt_reading *reading,
                                   int64_t (*count_switches)(void))
{
    bool was_loose = clock->gap_limit_ns == RTT_LOOSE_GAP_NS;
    int64_t hidden = was_loose ? model_hidden_loss(clock, reading, count_switches) : 0;
    if (hidden > 0) {
        if (clock->loose_from_ns < reading->cpu_ns - MODEL_CREDIT_NS)
            clock->loose_from_ns = reading->cpu_ns - MODEL_CREDIT_NS;
        clock->loose_from_ns += hidden * MODEL_PENALTY;
    }
    bool loose = clock->scale != 0 && reading->cpu_ns >= clock->loose_from_ns;
    if (loose && !was_loose)
        clock->switches = count_switches();
    clock->gap_limit_ns = loose ? RTT_LOOSE_GAP_NS : RTT_STRICT_GAP_NS;
}

/* A whole window may be wrong before that shows, so it stays a small part of the quiet before it.
 */
static void model_choose_window(struct rtt_clock *clock, int64_t now_ns)
{
    int64_t window_ns = (now_ns - clock->loose_from_ns) / (MODEL_PENALTY / 2);
    if (window_ns < RTT_SHORT_WINDOW_NS)
        window_ns = RTT_SHORT_WINDOW_NS;
    if (window_ns > RTT_LONG_WINDOW_NS)
        window_ns = RTT_LONG_WINDOW_NS;
    clock->window_ticks = clock->scale ? ((uint64_t)window_ns << RTT_SCALE_BITS) / clock->scale : 0;
}

int64_t rtt_clock_resync(struct rtt_clock *clock, const struct rtt_reading *reading,
                         int64_t (*count_switches)(void))
{
    model_refine_rate(clock, reading);
    model_choose_gap_limit(clock, reading, count_switches);
    model_choose_window(clock, reading->cpu_ns);
    clock->anchor_tick = reading->tick;
    clock->anchor_ns = reading->cpu_ns;
    clock->anchor_wall_ns = reading->wall_ns;
    /* A clock that has run ahead stands still until the kernel's catches up. */
    int64_t last = RTT_GET(clock->last_ns);
    return reading->cpu_ns > last ? reading->cpu_ns : last;
}

int64_t rtt_clock_waited(struct rtt_clock *clock, int64_t now_ns, int64_t wall_ns)
{
    int64_t offset = wall_ns - now_ns;
    int64_t waited = clock->started ? offset - RTT_GET(clock->wall_offset) : 0;
    clock->started = true;
    if (waited >= 0) {
        RTT_PUT(clock->wall_offset, offset);
        return waited;
    }
    /* Jitter must not add up to waiting, nor a slow drift hide a later wait. */
    if (waited < -MODEL_JITTER_NS)
        RTT_PUT(clock->wall_offset, offset + MODEL_JITTER_NS);
    return 0;
}

void rtt_clock_restart(struct rtt_clock *clock, int64_t cpu_ns)
{
    clock->started = false;
    clock->gap_limit_ns = 0;
    clock->loose_from_ns = 0;
    RTT_PUT(clock->last_ns, cpu_ns);
    RTT_PUT(clock->wall_offset, 0);
}

void rtt_clock_recover(struct rtt_clock *clock)
{
    clock->window_ticks = 0;
    clock->rate_span_ns = 0;
}
