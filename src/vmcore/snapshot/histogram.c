#include "snapshot/snapshot.h"

enum { HISTOGRAM_STEP_BITS = 4, HISTOGRAM_STEPS = 1 << HISTOGRAM_STEP_BITS };

int rtt_histogram_bucket(int64_t ns)
{
    if (ns < 2 * HISTOGRAM_STEPS)
        return ns < 0 ? 0 : (int)ns;
    int shift = 63 - __builtin_clzll(ns) - HISTOGRAM_STEP_BITS;
    return shift * HISTOGRAM_STEPS + (int)(ns >> shift);
}

int64_t rtt_histogram_lower_bound(int bucket)
{
    if (bucket < 2 * HISTOGRAM_STEPS)
        return bucket;
    if (bucket >= RTT_HISTOGRAM_BUCKETS)
        return INT64_MAX;
    return (int64_t)(HISTOGRAM_STEPS + bucket % HISTOGRAM_STEPS) << (bucket / HISTOGRAM_STEPS - 1);
}

int64_t rtt_histogram_middle(int bucket)
{
    int64_t low = rtt_histogram_lower_bound(bucket);
    return low + (rtt_histogram_lower_bound(bucket + 1) - low) / 2;
}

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
