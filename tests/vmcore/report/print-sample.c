/* Prints a sample in a format, in the locale of the environment, for tests in other languages. */
#include "page-samples.h"
#include "report/report.h"

#include <locale.h>

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    rt_timing_snapshot *snapshot = argc > 2 ? page_sample_named(argv[1]) : NULL;
    const struct rtt_format *format = argc > 2 ? rtt_format_named(argv[2]) : NULL;
    int status = 2;
    if (snapshot && format)
        status = rtt_report_write(snapshot, stdout, format, NULL) != 0;
    else
        fputs("usage: print-sample SAMPLE FORMAT\n", stderr);
    rt_timing_snapshot_free(snapshot);
    return status;
}
