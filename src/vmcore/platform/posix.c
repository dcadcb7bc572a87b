/* Any system but Linux. What POSIX cannot tell is answered with "unknown". */
#include "platform/unix.h"

#if !RTT_LINUX

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Nothing says whether the cores' counters agree. */
const char *rtt_trusted_counter(void)
{
    return NULL;
}

bool rtt_read_usage(struct rtt_usage *usage)
{
    (void)usage;
    return false;
}

#ifdef __APPLE__

#include <mach/thread_act.h>

/* Darwin has no pthread_getcpuclockid. A thread's port gives the same time, in microseconds. */
rtt_thread rtt_this_thread(void)
{
    return pthread_mach_thread_np(pthread_self());
}

int64_t rtt_thread_time(rtt_thread thread)
{
    thread_basic_info_data_t info;
    mach_msg_type_number_t count = THREAD_BASIC_INFO_COUNT;
    if (thread_info((thread_t)thread, THREAD_BASIC_INFO, (thread_info_t)&info, &count) !=
        KERN_SUCCESS)
        return -1;
    return ((int64_t)info.user_time.seconds + info.system_time.seconds) * RTT_NS_PER_SECOND +
           ((int64_t)info.user_time.microseconds + info.system_time.microseconds) * 1000;
}

int rtt_thread_id(void)
{
    uint64_t id = 1;
    pthread_threadid_np(NULL, &id);
    return (int)((id - 1) % INT32_MAX) + 1;
}

void rtt_system_thread_name(char name[16])
{
    name[0] = '\0';
    pthread_getname_np(pthread_self(), name, 16);
}

#else

rtt_thread rtt_this_thread(void)
{
    clockid_t clock = CLOCK_THREAD_CPUTIME_ID;
    pthread_getcpuclockid(pthread_self(), &clock);
    return clock;
}

int64_t rtt_thread_time(rtt_thread thread)
{
    return rtt_read_clock_id((clockid_t)thread);
}

/* The only number that POSIX has for a thread is that of its clock. */
int rtt_thread_id(void)
{
    rtt_thread clock = rtt_this_thread();
    return (int)(clock < 0 ? ~clock : clock);
}

void rtt_system_thread_name(char name[16])
{
    name[0] = '\0';
}

#endif

/* POSIX gives neither of these. The second pair is that of Darwin and the BSDs. */
#ifdef __linux__

bool rtt_is_privileged(void)
{
    return getuid() != geteuid() || getgid() != getegid();
}

const char *rtt_program_name(void)
{
    return program_invocation_short_name;
}

#else

bool rtt_is_privileged(void)
{
    return issetugid();
}

const char *rtt_program_name(void)
{
    const char *name = getprogname();
    return name ? name : "";
}

#endif

static atomic_bool posix_has_systems_malloc;

/* Asked at load, since dladdr takes a lock. */
__attribute__((constructor(101))) static void posix_find_malloc(void)
{
    static const char *const libraries[] = {"/libc.so", "/ld-musl-", "/libsystem_malloc.dylib"};
    Dl_info info;
    if (!dladdr((const void *)(uintptr_t)malloc, &info) || !info.dli_fname)
        return;
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        if (strstr(info.dli_fname, libraries[i]))
            posix_has_systems_malloc = true;
    }
}

bool rtt_malloc_is_the_systems(void)
{
    return posix_has_systems_malloc;
}

void *rtt_map_pages(size_t size)
{
    int saved = errno;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = saved;
    return pages == MAP_FAILED ? NULL : pages;
}

void rtt_expect_to_fill(void *pages, size_t size)
{
    (void)pages;
    (void)size;
}

#endif
