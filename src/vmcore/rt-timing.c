/* The calls that print the CACAO table, or any other report, to the host's stream. Each runs behind
 * the shield from start to end, so that no handler finds the thread inside malloc. */
#include "base/warn.h"
#include "collect/take.h"
#include "platform/platform.h"
#include "probe/problem.h"
#include "report/format.h"

#include <errno.h>

/* Returns 0 or an errno value. */
static int print_for_host(struct rtt_shield *shield, const rt_timing_snapshot *snapshot, FILE *file,
                          const struct rtt_format *format)
{
    if (!snapshot || !file || !format)
        return EINVAL;
    if (!format->write)
        return ENOTSUP;
    int error = rtt_report_write_shielded(shield, snapshot, file, format, NULL);
    if (error)
        rtt_problem(RTT_WRITE_FAILED, error);
    return error;
}

int rt_timing_snapshot_report(const rt_timing_snapshot *snapshot, FILE *file, const char *format)
{
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    int error = print_for_host(&shield, snapshot, file, rtt_format_named(format));
    rtt_lower_shield(&shield);
    return error ? rtt_fail(error) : 0;
}

int rt_timing_report(FILE *file, const char *format)
{
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    int error =
        snapshot ? print_for_host(&shield, snapshot, file, rtt_format_named(format)) : errno;
    rt_timing_snapshot_free(snapshot);
    rtt_lower_shield(&shield);
    return error ? rtt_fail(error) : 0;
}

static void print_no_memory(struct rtt_report *report)
{
    rtt_put(report->out, "rt-timing: out of memory: the table cannot be printed\n");
}

void rt_timing_print_time_stats(FILE *file)
{
    static const struct rtt_format cacao = {.name = "table", .write = rtt_write_cacao_table};
    if (!file) {
        rtt_problem(RTT_BAD_ARGUMENT, 0);
        return;
    }
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    rt_timing_snapshot *snapshot = rtt_take_for_cacao_table();
    if (snapshot) {
        print_for_host(&shield, snapshot, file, &cacao);
    } else {
        const struct rtt_format excuse = {.write = print_no_memory};
        rtt_report_write_shielded(&shield, NULL, file, &excuse, NULL);
    }
    rt_timing_snapshot_free(snapshot);
    rtt_lower_shield(&shield);
}
