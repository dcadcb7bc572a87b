#include "snapshot/snapshot.h"

int64_t rt_timing_percentile(const rt_timing_histogram *histogram, double percent)
{
    if (!histogram || !(percent >= 0 && percent <= 100))
        return RT_TIMING_UNKNOWN;
    int64_t runs = 0;
    for (int i = 0; i < RTT_HISTOGRAM_BUCKETS; i++)
        runs = rtt_figure_sum(runs, histogram->buckets[i]);
    if (runs <= 0)
        return RT_TIMING_UNKNOWN;

    int64_t longest = histogram->longest_ns;
    double rank = percent * (double)runs / 100;
    if (rank > (double)(runs - 1) && longest >= 0)
        return longest;
    int bucket = -1;
    for (int64_t seen = 0; seen == 0 || (double)seen < rank;) {
        if (++bucket == RTT_HISTOGRAM_BUCKETS - 1)
            break;
        seen = rtt_figure_sum(seen, histogram->buckets[bucket]);
    }
    int64_t middle = rtt_histogram_middle(bucket);
    return longest >= 0 && middle > longest ? longest : middle;
}
