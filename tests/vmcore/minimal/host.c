/* host FORMAT: does some work on a clock of its own, and prints that report, or else why not.
 * host: prints what each call that the minimal build leaves out answers. */
#define ENABLE_RT_TIMING
#include <rt-timing.h>

#include <errno.h>
#include <string.h>

static int64_t now_ns;

static int read_clock(int64_t *cpu_ns, int64_t *wall_ns)
{
    *cpu_ns = *wall_ns = now_ns;
    return 0;
}

void exported_job(void)
{
    RT_TIMING_ZONE(rt_timing_timer("work.inner"));
    RT_TIMING_TEXT("dropped");
    RT_TIMING_SUBJECT("kept");
    RT_TIMING_COUNTER_ADD(rt_timing_counter("work.items", RT_TIMING_COUNT), 7);
    now_ns += 2000000;
}

static rt_timing_snapshot *measure_work(void)
{
    exported_job();
    rt_timing_measurement *measurement = rt_timing_measure_begin(RT_TIMING_PROCESS);
    rt_timing_fiber *fiber = rt_timing_fiber_new("fiber");
    rt_timing_fiber_switch(fiber);
    {
        RT_TIMING_ZONE(rt_timing_timer("work.outer"));
        now_ns += 1000000;
        exported_job();
        exported_job();
    }
    rt_timing_fiber_free(fiber);
    rt_timing_task_record(exported_job, 0, RT_TIMING_TASK_DEFERRED, RT_TIMING_TASK_TIED, 50);
    return rt_timing_measure_end(measurement);
}

static void answer(const char *call, int result)
{
    printf("%s %d %s\n", call, result, errno == ENOTSUP ? "ENOTSUP" : strerror(errno));
    errno = 0;
}

int main(int argc, char **argv)
{
    rt_timing_set_clock(read_clock);
    rt_timing_snapshot *snapshot = measure_work();
    char line[8] = "old";
    errno = 0;
    if (argc < 2) {
        answer("report_to", rt_timing_report_to("report.json", NULL));
        answer("output", rt_timing_output("output.json", NULL));
        answer("timeline", rt_timing_timeline(100));
        answer("timeline_last", rt_timing_timeline_last(100));
        answer("timeline_min", rt_timing_timeline_min(100));
        answer("timeline_timers", rt_timing_timeline_timers("all"));
        answer("keep_worst", rt_timing_keep_worst("all"));
        answer("timer_options", rt_timing_timer_options(0, RT_TIMING_WORST_RUNS));
        answer("history", rt_timing_history(0));
        answer("end_span", rt_timing_end_span());
        answer("attach", rt_timing_attach(&(rt_timing_backend){.size = sizeof(rt_timing_backend)}));
        answer("attach_builtin", rt_timing_attach_builtin("usdt"));
        answer("send", rt_timing_send("all"));
        answer("summary", rt_timing_summary(snapshot, NULL, line, sizeof line));
    } else if (rt_timing_snapshot_report(snapshot, stdout, argv[1]) != 0) {
        answer("snapshot_report", -1);
        answer("report", rt_timing_report(stdout, argv[1]));
    }
    rt_timing_snapshot_free(snapshot);
    return argc < 2 && *line != '\0';
}
