/* The calls that print the CACAO table, or any other report, to the host's stream. */
#include "base/warn.h"
#include "collect/take.h"
#include "probe/problem.h"
#include "report/format.h"

#include <errno.h>

static int print_for_host(const rt_timing_snapshot *snapshot, FILE *file,
                          const struct rtt_format *format)
{
    if (!snapshot || !file || !format)
        return rtt_fail(EINVAL);
    if (!format->write)
        return rtt_fail(ENOTSUP);
    struct rtt_report_options options = {.series = rtt_series_name(snapshot, NULL)};
    int error = rtt_report_write(snapshot, file, format, &options);
    if (!error)
        return 0;
    rtt_problem(RTT_WRITE_FAILED, error);
    return rtt_fail(error);
}

int rt_timing_snapshot_report(const rt_timing_snapshot *snapshot, FILE *file, const char *format)
{
    return print_for_host(snapshot, file, rtt_format_named(format));
}

int rt_timing_report(FILE *file, const char *format)
{
    const struct rtt_format *chosen = rtt_format_named(format);
    rt_timing_snapshot *snapshot = rtt_take_for_report(chosen && chosen->shows_events);
    if (!snapshot)
        return -1;
    int result = rt_timing_snapshot_report(snapshot, file, format);
    int error = errno;
    rt_timing_snapshot_free(snapshot);
    errno = error;
    return result;
}

static void print_no_memory(struct rtt_report *report)
{
    rtt_put(report->out, "rt-timing: out of memory: the table cannot be printed\n");
}

void rt_timing_print_time_stats(FILE *file)
{
    static const struct rtt_format cacao = {.name = "table", .write = rtt_write_cacao_table};
    static const struct rtt_format excuse = {.name = "table", .write = print_no_memory};
    if (!file) {
        rtt_problem(RTT_BAD_ARGUMENT, 0);
        return;
    }
    int saved = errno;
    rt_timing_snapshot *snapshot = rtt_take_for_cacao_table();
    if (snapshot)
        print_for_host(snapshot, file, &cacao);
    else
        rtt_report_write(NULL, file, &excuse, NULL);
    rt_timing_snapshot_free(snapshot);
    errno = saved;
}
