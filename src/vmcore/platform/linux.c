#include "platform/unix.h"

#if RTT_LINUX

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__) || defined(__i386__)

#include <cpuid.h>

#define LINUX_CLOCK_SOURCES "/sys/devices/system/clocksource/clocksource0/"

/* Gives the names in the file with a space on both sides of each; none if it cannot be read. */
static void linux_read_names(const char *path, char *names, size_t size)
{
    int saved = errno, cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    memset(names, 0, size);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        if (read(file, names + 1, size - 3) > 0)
            names[0] = names[1 + strcspn(names + 1, "\n")] = ' ';
        close(file);
    }
    pthread_setcancelstate(cancel_state, &cancel_state);
    errno = saved;
}

/* In a guest each CPUID traps to the hypervisor, so this is asked last. */
static bool linux_tsc_is_invariant(void)
{
    unsigned a, b, c, features;
    return __get_cpuid(0x80000007, &a, &b, &c, &features) && features & 1 << 8;
}

/* A guest's counter may jump or change its rate when the guest is moved. The clock's model notices
 * both, so the rate only has to be steady in between. */
const char *rtt_trusted_counter(void)
{
    char names[160];
    linux_read_names(LINUX_CLOCK_SOURCES "current_clocksource", names, sizeof names);
    /* The kernel gives up "tsc" if it proves unsteady. Hyper-V's page is one scale and one offset
     * for the counters of all cores. */
    if (strstr(names, " tsc ") || strstr(names, " hyperv_clocksource_tsc_page "))
        return "tsc";
    /* A sandbox may have no such file. */
    if (!names[0])
        return linux_tsc_is_invariant() ? "tsc" : NULL;
    if (!strstr(names, " kvm-clock ") && !strstr(names, " xen "))
        return NULL;
    /* These two scale the counter too, but for each core apart, which also suits an unsteady one.
     * The kernel stops offering a counter that it has found unsteady. */
    linux_read_names(LINUX_CLOCK_SOURCES "available_clocksource", names, sizeof names);
    return strstr(names, " tsc ") || linux_tsc_is_invariant() ? "tsc" : NULL;
}

#elif defined(__aarch64__)

const char *rtt_trusted_counter(void)
{
    return "cntvct";
}

#else

const char *rtt_trusted_counter(void)
{
    return NULL;
}

#endif

static int64_t linux_timeval_ns(struct timeval time)
{
    return (int64_t)time.tv_sec * RTT_NS_PER_SECOND + (int64_t)time.tv_usec * 1000;
}

bool rtt_read_usage(struct rtt_usage *usage)
{
    int saved = errno;
    struct rusage used;
    if (getrusage(RUSAGE_THREAD, &used) != 0) {
        errno = saved;
        return false;
    }
    usage->user_ns = linux_timeval_ns(used.ru_utime);
    usage->system_ns = linux_timeval_ns(used.ru_stime);
    usage->switches = (int64_t)used.ru_nvcsw + used.ru_nivcsw;
    return true;
}

/* The id of a thread's CPU clock is made from the thread's own. */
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

int rtt_thread_id(void)
{
    return (int)syscall(SYS_gettid);
}

void rtt_system_thread_name(char name[16])
{
    int saved = errno;
    memset(name, 0, 16);
    prctl(PR_GET_NAME, name);
    errno = saved;
}

bool rtt_is_privileged(void)
{
    int saved = errno;
    bool privileged = getauxval(AT_SECURE) != 0;
    errno = saved;
    return privileged;
}

#ifdef __GLIBC__

bool rtt_malloc_is_the_systems(void)
{
    extern void *__libc_malloc(size_t size) __attribute__((visibility("default")));
    void *(*volatile in_use)(size_t) = malloc;
    return in_use == __libc_malloc;
}

#else

/* musl is its own dynamic linker, so its module is found without a lock. A static program has no
 * such module, and may have brought any malloc. */
bool rtt_malloc_is_the_systems(void)
{
    int saved = errno;
    uintptr_t base = getauxval(AT_BASE);
    errno = saved;
    if (!base)
        return false;
    const ElfW(Ehdr) *header = (const void *)base;
    const ElfW(Phdr) *segments = (const void *)(base + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type == PT_LOAD &&
            (uintptr_t)malloc - base - segments[i].p_vaddr < segments[i].p_memsz)
            return true;
    }
    return false;
}

#endif

const char *rtt_program_name(void)
{
    return program_invocation_short_name;
}

void *rtt_map_pages(size_t size)
{
    int saved = errno;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    /* Our tables are sparse: a huge page would turn one touched byte into megabytes. */
    if (pages != MAP_FAILED)
        madvise(pages, size, MADV_NOHUGEPAGE);
    errno = saved;
    return pages == MAP_FAILED ? NULL : pages;
}

void rtt_expect_to_fill(void *pages, size_t size)
{
    /* The first part stays in small pages, for the many runs that never get further. */
    const size_t start = 256 << 10;
    int saved = errno;
    if (size > start)
        madvise((char *)pages + start, size - start, MADV_HUGEPAGE);
    errno = saved;
}

#endif
