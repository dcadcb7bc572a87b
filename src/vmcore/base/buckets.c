#include "base/buckets.h"

enum { BUCKET_STEP_BITS = 4, BUCKET_STEPS = 1 << BUCKET_STEP_BITS };

int rtt_histogram_bucket(int64_t ns)
{
    if (ns < 2 * BUCKET_STEPS)
        return ns < 0 ? 0 : (int)ns;
    int shift = 63 - __builtin_clzll(ns) - BUCKET_STEP_BITS;
    return shift * BUCKET_STEPS + (int)(ns >> shift);
}

int64_t rtt_histogram_lower_bound(int bucket)
{
    if (bucket < 2 * BUCKET_STEPS)
        return bucket;
    if (bucket >= RTT_HISTOGRAM_BUCKETS)
        return INT64_MAX;
    return (int64_t)(BUCKET_STEPS + bucket % BUCKET_STEPS) << (bucket / BUCKET_STEPS - 1);
}

int64_t rtt_histogram_middle(int bucket)
{
    int64_t low = rtt_histogram_lower_bound(bucket);
    return low + (rtt_histogram_lower_bound(bucket + 1) - low) / 2;
}
