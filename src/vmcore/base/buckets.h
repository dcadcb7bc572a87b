/* A histogram's buckets. Bucket i below 32 holds the value i; from there each power of two
 * has 16. */
#ifndef RTT_BUCKETS_H
#define RTT_BUCKETS_H

#include <stdint.h>

enum { RTT_HISTOGRAM_BUCKETS = 960 };

int rtt_histogram_bucket(int64_t ns);
int64_t rtt_histogram_lower_bound(int bucket);
int64_t rtt_histogram_middle(int bucket);

#endif
