/* A made-up run of a VM, with worst runs and a history. It compiles a lot at first, its heap grows
 * in a sawtooth, and one collection in second 37 of each minute takes 162 ms. */
#include "samples.h"

enum { RUN, PARSE, CODEGEN, JIT, MARK, SWEEP, GC, ALLOC, FLIGHT_TIMERS };
enum { HEAP_USED, ALLOCATED };

static void flight_begin(rt_timing_snapshot *snapshot)
{
    static const char *const names[] = {"vm.run",  "jit.parse", "jit.codegen", "jit.total",
                                        "gc.mark", "gc.sweep",  "gc.total",    "heap.alloc"};
    for (int i = 0; i < FLIGHT_TIMERS; i++)
        sample_timer(snapshot, names[i]);
    rt_timing_timer_stats *timers = snapshot->timers;
    timers[PARSE].parent = timers[CODEGEN].parent = JIT;
    timers[MARK].parent = timers[SWEEP].parent = GC;
    timers[JIT].roles = RT_TIMING_ROLE_COMPILATION;
    timers[GC].roles = RT_TIMING_ROLE_GC | RT_TIMING_ROLE_GC_PAUSE;
    timers[ALLOC].error_ns = 0;
    sample_counter(snapshot, "heap.used", 0, 0);
    snapshot->counters[HEAP_USED].unit = RT_TIMING_BYTES;
    snapshot->counters[HEAP_USED].is_gauge = 1;
    sample_counter(snapshot, "heap.allocated", RT_TIMING_ROLE_BYTES, 0);
    snapshot->program = "flight";
    snapshot->totals.cpu_ns = snapshot->totals.unattributed_ns = 40 * MS;
    snapshot->totals.before_first_probe_ns = 40 * MS;
}

/* One run of a total, whose two rows come just before it. Returns its CPU time. */
static int64_t flight_phase(rt_timing_snapshot *snapshot, int timer, int64_t first_ns,
                            int64_t second_ns, const char *subject)
{
    int64_t ns = first_ns + second_ns + MS;
    int top = rtt_snapshot_add_path(snapshot, &(rt_timing_node_stats){.parent = -1, .timer = RUN});
    int node = sample_zone(snapshot, top, timer, ns, MS);
    sample_zone(snapshot, node, timer - 2, first_ns, first_ns);
    sample_zone(snapshot, node, timer - 1, second_ns, second_ns);

    const int path[] = {RUN, timer};
    const rt_timing_amount parts[] = {{timer - 2, first_ns}, {timer - 1, second_ns}};
    const rt_timing_amount gauge = {HEAP_USED, snapshot->counters[HEAP_USED].value};
    const rt_timing_worst_run run = {.timer = timer,
                                     .start_ns = snapshot->totals.elapsed_ns +
                                                 (timer == GC ? 600 : 100) * MS,
                                     .cpu_ns = ns,
                                     .wall_ns = 2 * ns,
                                     .thread = timer == GC ? "main" : "compiler",
                                     .subject = subject,
                                     .path = path,
                                     .path_length = 2,
                                     .parts = parts,
                                     .part_count = 2,
                                     .gauges = &gauge,
                                     .gauge_count = 1};
    rtt_snapshot_add_worst_run(snapshot, &run);
    return ns;
}

static void flight_second(rt_timing_snapshot *snapshot, int second)
{
    rt_timing_counter_stats *heap = &snapshot->counters[HEAP_USED];
    heap->value = (int64_t)(second % 4 + 1) * (24 + second % 60) << 20;
    heap->peak = heap->value > heap->peak ? heap->value : heap->peak;
    snapshot->counters[ALLOCATED].value += 24 << 20;

    char method[32];
    snprintf(method, sizeof method, "Parser.rule%d()", second);
    int64_t inner_ns = 20 * MS;
    if (second < 12 || second % 9 == 0)
        inner_ns += flight_phase(snapshot, JIT, 60 * MS / (second % 50 + 1),
                                 120 * MS / (second % 50 + 1), method);
    if (second % 60 == 37)
        inner_ns += flight_phase(snapshot, GC, 10 * MS, 151 * MS, NULL);
    else if (second % 4 == 3)
        inner_ns += flight_phase(snapshot, GC, (4 + second % 7) * MS, (2 + second % 5) * MS, NULL);

    int64_t run_ns = (420 + second * 37 % 60) * MS;
    int top = sample_zone(snapshot, -1, RUN, run_ns, run_ns - inner_ns);
    int alloc = sample_zone(snapshot, top, ALLOC, 20 * MS, 20 * MS);
    snapshot->nodes[alloc].estimated_ns += 18 * MS;
    snapshot->timers[ALLOC].estimated_ns += 18 * MS;
    snapshot->timers[ALLOC].error_ns += MS;
    snapshot->totals.cpu_ns += run_ns + 15 * MS;
    snapshot->totals.unattributed_ns += run_ns + 15 * MS;
    snapshot->totals.elapsed_ns += 1000 * MS;
}

rt_timing_snapshot *sample_flight(int64_t started_ns, int seconds)
{
    rt_timing_snapshot *snapshot = sample_run(0, 0);
    flight_begin(snapshot);
    snapshot->started_ns = started_ns;
    for (int second = 0; second < seconds; second++) {
        flight_second(snapshot, second);
        rtt_snapshot_continue_history(snapshot, NULL);
    }
    rtt_snapshot_trim(snapshot);
    return snapshot;
}
