/* Prints a sample in a format, in the locale of the environment, for tests in other languages. */
#include "page-samples.h"
#include "report/report.h"

#include <locale.h>

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    rt_timing_snapshot *snapshot = argc > 2 ? page_sample_named(argv[1]) : NULL;
    rt_timing_snapshot *baseline = argc > 3 ? page_sample_named(argv[3]) : NULL;
    const struct rtt_format *format = argc > 2 ? rtt_format_named(argv[2]) : NULL;
    struct rtt_report_options options = {.baseline = baseline};
    int status = 2;
    if (snapshot && format)
        status = rtt_report_write(snapshot, stdout, format, &options) != 0;
    else
        fputs("usage: print-sample SAMPLE FORMAT [BASELINE]\n", stderr);
    rt_timing_snapshot_free(snapshot);
    rt_timing_snapshot_free(baseline);
    return status;
}
