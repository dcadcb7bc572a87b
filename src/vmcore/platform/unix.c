/* Clocks, threads and memory, as far as every system gives them alike. */
#include "platform/unix.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Darwin's CLOCK_MONOTONIC counts whole microseconds. */
#ifdef __APPLE__
#define UNIX_WALL_CLOCK CLOCK_UPTIME_RAW
#else
#define UNIX_WALL_CLOCK CLOCK_MONOTONIC
#endif

int64_t rtt_read_clock_id(clockid_t clock)
{
    int saved = errno;
    struct timespec now;
    if (clock_gettime(clock, &now) == 0)
        return (int64_t)now.tv_sec * RTT_NS_PER_SECOND + now.tv_nsec;
    errno = saved;
    return -1;
}

int64_t rtt_read_system_clock(enum rtt_system_clock clock)
{
    return rtt_read_clock_id(clock == RTT_WALL_CLOCK     ? UNIX_WALL_CLOCK
                             : clock == RTT_THREAD_CLOCK ? CLOCK_THREAD_CPUTIME_ID
                                                         : CLOCK_PROCESS_CPUTIME_ID);
}

uintptr_t rtt_thread_address_slowly(void)
{
    return (uintptr_t)pthread_self();
}

static pthread_key_t unix_key;
static atomic_bool unix_has_key;

void rtt_begin_watching_threads(void (*ends)(void *data))
{
    if (unix_has_key || pthread_key_create(&unix_key, ends) != 0)
        return;
#ifdef __GLIBC__
    /* glibc keeps the values of later keys in memory from calloc. */
    if (unix_key >= 32) {
        pthread_key_delete(unix_key);
        return;
    }
#endif
    unix_has_key = true;
}

void rtt_stop_watching_threads(void)
{
    if (atomic_exchange(&unix_has_key, false))
        pthread_key_delete(unix_key);
}

bool rtt_watch_this_thread(void *data)
{
    return unix_has_key && pthread_setspecific(unix_key, data) == 0;
}

void rtt_sleep(int64_t ns)
{
    int saved = errno, cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    nanosleep(&(struct timespec){ns / RTT_NS_PER_SECOND, ns % RTT_NS_PER_SECOND}, NULL);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved;
}

_Static_assert(sizeof(sigset_t) <= sizeof(struct rtt_signal_mask), "a mask must fit");

/* The kernel kills a thread that faults while the fault's signal is blocked. */
void rtt_defer_signals(struct rtt_signal_mask *saved)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGABRT};
    sigset_t deferred, before;
    sigfillset(&deferred);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&deferred, faults[i]);
    pthread_sigmask(SIG_BLOCK, &deferred, &before);
    memcpy(saved, &before, sizeof before);
}

void rtt_restore_signals(const struct rtt_signal_mask *saved)
{
    sigset_t before;
    memcpy(&before, saved, sizeof before);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool rtt_is_on_signal_stack(void)
{
    stack_t stack;
    return sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_ONSTACK;
}

static _Atomic uintptr_t unix_lock_holder;
static struct rtt_signal_mask unix_lock_mask;

/* A stack that is about to overflow does so here, and not while the lock is held. */
static RTT_NOINLINE void unix_touch_stack(void)
{
    volatile char room[4096];
    room[sizeof room - 1] = 0;
    room[0] = room[sizeof room - 1];
}

/* The lock is the holder's address alone, so that no instant lies between taking it and being known
 * to have it. A thread that finds itself the holder has jumped out of a fault, and goes on. */
void rtt_lock(void)
{
    struct rtt_signal_mask mask;
    unix_touch_stack();
    rtt_defer_signals(&mask);
    uintptr_t self = rtt_thread_address(), holder = 0;
    for (int tries = 0;
         !atomic_compare_exchange_weak(&unix_lock_holder, &holder, self) && holder != self;
         holder = 0)
        if (++tries > 1000)
            rtt_sleep(20000);
    unix_lock_mask = mask;
}

void rtt_unlock(void)
{
    struct rtt_signal_mask mask = unix_lock_mask;
    unix_lock_holder = 0;
    rtt_restore_signals(&mask);
}

bool rtt_holds_lock(void)
{
    return unix_lock_holder == rtt_thread_address();
}

void rtt_reset_lock(void)
{
    unix_lock_holder = 0;
}

void rtt_call_after_fork(void (*in_child)(void))
{
    pthread_atfork(NULL, NULL, in_child);
}

int rtt_process_id(void)
{
    return getpid();
}

void rtt_unmap_pages(void *pages, size_t size)
{
    int saved = errno;
    munmap(pages, size);
    errno = saved;
}
