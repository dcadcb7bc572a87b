/* Runs the C++ runtime's demangler on a stack of its own. It takes some 70 bytes of stack for each
 * byte of a symbol, which is more than a host's small thread has. */
#include "platform/platform.h"

#include <errno.h>
#include <string.h>

enum { DEMANGLE_STACK_SIZE = 2 << 20 };

struct demangle_job {
    const char *symbol;
    char *result;
};

#ifdef __APPLE__

#include <dlfcn.h>

/* Darwin's linker refuses a weak reference that no library defines. */
#define DEMANGLER \
    ((char *(*)(const char *, char *, size_t *, int *))dlsym(RTLD_DEFAULT, "__cxa_demangle"))

#else

/* There only if the host has a C++ runtime, and only then are there names that need it. */
extern char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status)
    __attribute__((weak, visibility("default")));
#define DEMANGLER __cxa_demangle

#endif

static void *demangle_run(void *data)
{
    struct demangle_job *job = data;
    job->result = DEMANGLER(job->symbol, NULL, NULL, NULL);
    return NULL;
}

#if RTT_LINUX && defined(__GLIBC__)

#include <ucontext.h>

struct demangle_room {
    char stack[DEMANGLE_STACK_SIZE];
    ucontext_t caller, callee;
    volatile bool has_left;
};

/* makecontext passes only ints. */
static void demangle_begin(unsigned high, unsigned low)
{
    demangle_run((void *)(uintptr_t)((uint64_t)high << 32 | low));
}

/* Not swapcontext, of which AddressSanitizer warns in the host's output. */
static RTT_NOINLINE void demangle_switch(struct demangle_room *room)
{
    if (getcontext(&room->caller) != 0 || room->has_left)
        return;
    room->has_left = true;
    setcontext(&room->callee);
}

static void demangle_elsewhere(struct demangle_job *job)
{
    struct demangle_room *volatile room = rtt_map_pages(sizeof *room);
    if (!room)
        return;
    if (getcontext(&room->callee) == 0) {
        uint64_t address = (uintptr_t)job;
        room->callee.uc_stack = (stack_t){.ss_sp = room->stack, .ss_size = sizeof room->stack};
        room->callee.uc_link = &room->caller;
        makecontext(&room->callee, (void (*)(void))demangle_begin, 2, (unsigned)(address >> 32),
                    (unsigned)address);
        demangle_switch(room);
    }
    rtt_unmap_pages(room, sizeof *room);
}

#else

#include <pthread.h>

/* Without makecontext, only a new thread has a new stack. */
static void demangle_elsewhere(struct demangle_job *job)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return;
    int cancel_state;
    pthread_t thread;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (pthread_attr_setstacksize(&attributes, DEMANGLE_STACK_SIZE) == 0 &&
        pthread_create(&thread, &attributes, demangle_run, job) == 0)
        pthread_join(thread, NULL);
    pthread_setcancelstate(cancel_state, NULL);
    pthread_attr_destroy(&attributes);
}

#endif

char *rtt_demangle(const char *symbol)
{
    if (strncmp(symbol, "_Z", 2) != 0 || !DEMANGLER)
        return NULL;
    int saved = errno;
    struct demangle_job job = {.symbol = symbol};
    /* A collector's handler must not find a stack or a thread that it does not know. */
    struct rtt_signal_mask mask;
    rtt_defer_signals(&mask);
    demangle_elsewhere(&job);
    rtt_restore_signals(&mask);
    errno = saved;
    return job.result;
}
