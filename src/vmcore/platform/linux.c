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

/* The kernel has tested that the cores agree, and gives the counter up if they stop. */
static bool linux_kernel_uses_tsc(void)
{
    int saved = errno;
    char name[8] = "";
    int file = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                    O_RDONLY | O_CLOEXEC);
    bool is_tsc = file >= 0 && read(file, name, sizeof name - 1) > 0 && strcmp(name, "tsc\n") == 0;
    if (file >= 0)
        close(file);
    errno = saved;
    return is_tsc;
}

const char *rtt_trusted_counter(void)
{
    unsigned a, b, c, features;
    bool invariant = __get_cpuid(0x80000007, &a, &b, &c, &features) && (features & 1 << 8);
    return invariant && linux_kernel_uses_tsc() ? "tsc" : NULL;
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
