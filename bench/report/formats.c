/* Prints what each format costs a timer, at two sizes: the ratio is 1 if its time is linear. */
#include "report/report.h"
#include "samples.h"

enum { FEW = 10000, MANY = 100000, ROUNDS = 5 };

static double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double ns_a_timer(const rt_timing_snapshot *snapshot, const struct rtt_format *format,
                         FILE *file)
{
    double least = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_ns();
        rtt_report_write(snapshot, file, format, NULL);
        double time = cpu_ns() - start;
        least = round == 0 || time < least ? time : least;
    }
    return least / snapshot->timer_count;
}

int main(void)
{
    FILE *nowhere = fopen("/dev/null", "w");
    if (!nowhere)
        return 1;
    rt_timing_snapshot *few = sample_crowd(FEW);
    rt_timing_snapshot *many = sample_crowd(MANY);
    puts("| format | ns a timer, of 10,000 | of 100,000 | ratio |\n|---|--:|--:|--:|");
    for (const struct rtt_format *format = rtt_formats; format->name; format++) {
        double small = ns_a_timer(few, format, nowhere);
        double large = ns_a_timer(many, format, nowhere);
        printf("| `%s` | %.0f | %.0f | %.2f |\n", format->name, small, large, large / small);
    }
    rt_timing_snapshot_free(few);
    rt_timing_snapshot_free(many);
    return fclose(nowhere);
}
