/* The limit: two bare reads of the cycle counter, and a sum. */
#include "peer.h"

static inline int64_t read_counter(void)
{
#if defined(__x86_64__) || defined(__i386__)
    return (int64_t)__builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    int64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return clock_ns(CLOCK_MONOTONIC);
#endif
}

static volatile int64_t total_ticks;

PEER_LOOPS(int64_t start = read_counter(), total_ticks += read_counter() - start)

static double reported_ns(long zones, peer_work *work)
{
    return ns_by_counter(read_counter, zones, work);
}

const struct peer_calls peer = {empty, around, reported_ns};
