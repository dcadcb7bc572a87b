/* All that the library needs from the compiler, the CPU and the system. No other folder includes a
 * header beyond ISO C's. unix*.c give what all systems share, and linux*.c or posix.c the rest.
 *
 * Unless its comment says otherwise, a call here never allocates, leaves errno alone, is no
 * cancellation point and is safe in a signal handler. */
#ifndef RTT_PLATFORM_H
#define RTT_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each system's files are empty in a build for another. */
#if defined(__linux__) && !defined(RT_TIMING_POSIX)
#define RTT_LINUX 1
#else
#define RTT_LINUX 0
#endif

#ifdef RT_TIMING_MINIMAL
#define RTT_MINIMAL 1
#else
#define RTT_MINIMAL 0
#endif

/* ---- The compiler ---- */

#define RTT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RTT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define RTT_INLINE static inline __attribute__((always_inline))
#define RTT_NOINLINE __attribute__((noinline))
#define RTT_COLD __attribute__((cold))

/* Spares the probes of the shared library a look-up in the GOT. */
#define RTT_LOCAL __attribute__((visibility("hidden")))

/* ---- The CPU ---- */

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

/* The caller's place on the stack, which grows down. Unlike __builtin_frame_address, this needs no
 * frame pointer. */
RTT_INLINE uintptr_t rtt_stack_position(void)
{
    uintptr_t position;
#if defined(__x86_64__)
    __asm__ volatile("{mov %%rsp, %0|mov %0, rsp}" : "=r"(position));
#elif defined(__aarch64__)
    __asm__ volatile("mov %0, sp" : "=r"(position));
#else
    position = (uintptr_t)__builtin_frame_address(0);
#endif
    return position;
}

/* ---- Clocks ---- */

enum { RTT_NS_PER_SECOND = 1000000000 };

/* The wall clock is monotonic. The others count CPU time: the calling thread's, and all threads'.
 */
enum rtt_system_clock { RTT_WALL_CLOCK, RTT_THREAD_CLOCK, RTT_PROCESS_CLOCK };

/* Nanoseconds, or -1 if the clock fails. */
int64_t rtt_read_system_clock(enum rtt_system_clock clock);

struct rtt_usage {
    int64_t user_ns, system_ns, switches;
};

/* For the calling thread. False where the system cannot tell. */
bool rtt_read_usage(struct rtt_usage *usage);

/* ---- Threads ---- */

/* Stands for one thread, also after its end. Never 0. */
typedef intptr_t rtt_thread;

/* Makes no system call. */
rtt_thread rtt_this_thread(void);

/* The CPU time of any thread of the process, or -1 once that thread is gone. */
int64_t rtt_thread_time(rtt_thread thread);

uintptr_t rtt_thread_address_slowly(void);

/* An even number that no other live thread has, though a later thread may. It stands in for
 * thread-local storage, which a library loaded by dlopen gets from malloc or not at all. The reads
 * are volatile because a fiber may move to another thread between two of them. */
RTT_INLINE uintptr_t rtt_thread_address(void)
{
    uintptr_t address;
#if RTT_LINUX && defined(__x86_64__)
    __asm__ volatile("{mov %%fs:0, %0|mov %0, fs:[0]}" : "=r"(address));
#elif RTT_LINUX && defined(__aarch64__)
    __asm__ volatile("mrs %0, tpidr_el0" : "=r"(address));
#else
    address = rtt_thread_address_slowly();
#endif
    return address;
}

/* What the system calls the calling thread. The id is above 0, and the name may be empty. */
int rtt_thread_id(void);
void rtt_system_thread_name(char name[16]);

/* Between these two calls, `ends` is called on each watched thread as it ends, with its `data`. */
void rtt_begin_watching_threads(void (*ends)(void *data));
void rtt_stop_watching_threads(void);

/* False where that would need malloc. NULL for `data` ends the watch. From inside `ends`, this asks
 * for one more call, after the thread's other destructors have had a turn. */
bool rtt_watch_this_thread(void *data);

void rtt_sleep(int64_t ns);

/* ---- Signals ---- */

struct rtt_signal_mask {
    uint64_t bits[16];
};

/* Between these two, no signal but a fault is delivered to the calling thread. So no handler can
 * stop it, or leave by a jump or by exit, while it holds a lock of ours or of malloc's. */
void rtt_defer_signals(struct rtt_signal_mask *saved);
void rtt_restore_signals(const struct rtt_signal_mask *saved);

bool rtt_is_on_signal_stack(void);

/* ---- The library's one lock ---- */

/* Its holder's signals are deferred. Not recursive. */
void rtt_lock(void);
void rtt_unlock(void);
bool rtt_holds_lock(void);

/* In the child of a fork, which may have lost the holder. */
void rtt_reset_lock(void);

/* ---- The process ---- */

/* May allocate. */
void rtt_call_after_fork(void (*in_child)(void));

/* Whether the process's malloc is known to be the C library's, which never probes. */
bool rtt_malloc_is_the_systems(void);

int rtt_process_id(void);
const char *rtt_program_name(void);

/* Whether it runs with more rights than its user has, as a setuid program does. */
bool rtt_is_privileged(void);

/* ---- Memory ---- */

/* Zeroed pages that take memory only once touched, or NULL. */
void *rtt_map_pages(size_t size);
void rtt_unmap_pages(void *pages, size_t size);

/* Says that these pages will be written in order, so that the system can spare most faults. */
void rtt_expect_to_fill(void *pages, size_t size);

/* ---- Files and streams ---- */

/* ---- The names of functions. These may allocate, and are not for signal handlers. ---- */

/* The texts last while the module is loaded. */
struct rtt_place {
    const char *module;    /* its file, or NULL if the address is in no module */
    uintptr_t offset;      /* in the module */
    const char *symbol;    /* or NULL */
    uintptr_t past_symbol; /* how far the address is from the function's start */
    bool is_ambiguous;     /* another function of the module may have this symbol */
    bool is_private;       /* a static function of a library, so other modules may have one too */
};

/* False only when memory runs out. */
bool rtt_find_function(uintptr_t address, struct rtt_place *place);

/* A C++ symbol as its source spells it, for the caller to free; or NULL. */
char *rtt_demangle(const char *symbol);

#endif
