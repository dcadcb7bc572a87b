/* What the benchmark asks of each way to time a zone. Each is a module that defines `peer`. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include <stdint.h>
#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void peer_work(void);

struct peer_calls {
    void (*empty)(long zones);
    void (*around)(long zones, peer_work *work);
    /* As `around`, and returns the nanoseconds that its user would be told they took: CPU time
     * where it has that. */
    double (*reported_ns)(long zones, peer_work *work);
};

extern const struct peer_calls peer;

#ifdef __cplusplus
}
#endif

/* Defines the first two calls, with the peer's probes written in the loop as a user would. */
#define PEER_LOOPS(begin, end)                      \
    static void empty(long zones)                   \
    {                                               \
        for (long i = 0; i < zones; i++) {          \
            begin;                                  \
            end;                                    \
        }                                           \
    }                                               \
    static void around(long zones, peer_work *work) \
    {                                               \
        for (long i = 0; i < zones; i++) {          \
            begin;                                  \
            work();                                 \
            end;                                    \
        }                                           \
    }

static inline int64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* `reported_ns` for a peer whose zone is the difference of two readings of a cycle counter. */
static inline double ns_by_counter(int64_t (*counter)(void), long zones, peer_work *work)
{
    int64_t first_ns = clock_ns(CLOCK_MONOTONIC), first_tick = counter(), ticks = 0;
    for (long i = 0; i < zones; i++) {
        int64_t begin = counter();
        work();
        ticks += counter() - begin;
    }
    double all_ticks = (double)(counter() - first_tick);
    return (double)ticks / all_ticks * (double)(clock_ns(CLOCK_MONOTONIC) - first_ns);
}

#endif
