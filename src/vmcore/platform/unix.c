/* Clocks, threads and memory, as far as every system gives them alike. */
#include "platform/unix.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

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
    return rtt_read_clock_id(clock == RTT_WALL_CLOCK     ? CLOCK_MONOTONIC
                             : clock == RTT_THREAD_CLOCK ? CLOCK_THREAD_CPUTIME_ID
                                                         : CLOCK_PROCESS_CPUTIME_ID);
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
