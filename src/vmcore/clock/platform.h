/* All that the core needs from the CPU and the system. Everything here is safe in a signal handler
 * and leaves errno alone. */
#ifndef RTT_PLATFORM_H
#define RTT_PLATFORM_H

#include "cell.h"

#include <time.h>

/* musl refuses the quick model in a library that is loaded with dlopen. */
#ifdef __GLIBC__
#define RTT_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define RTT_THREAD_LOCAL _Thread_local
#endif

enum { RTT_NS_PER_SECOND = 1000000000 };

/* The cycle counter. Its value means something only if rtt_trusted_counter() names it. */
RTT_INLINE uint64_t rtt_read_counter(void)
{
#if defined(__x86_64__) || defined(__i386__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return 0;
#endif
}

/* The counter's name, or NULL if its rate may vary or the cores may disagree. */
const char *rtt_trusted_counter(void);

/* Nanoseconds, or -1 if the clock fails. */
int64_t rtt_read_system_clock(clockid_t clock);

struct rtt_usage {
    int64_t user_ns, system_ns, switches;
};

/* For the calling thread. */
bool rtt_read_usage(struct rtt_usage *usage);
int rtt_thread_id(void);
void rtt_system_thread_name(char name[16]);

bool rtt_thread_is_gone(int id);
bool rtt_is_privileged(void);
const char *rtt_program_name(void);

/* Zeroed pages that take memory only once touched, or NULL. */
void *rtt_map_pages(size_t size);
void rtt_unmap_pages(void *pages, size_t size);

/* Says that these pages will be written in order, so that the system can spare most faults. */
void rtt_expect_to_fill(void *pages, size_t size);

#endif
