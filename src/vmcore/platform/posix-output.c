/* What report files and their thread get from a system that is not Linux. */
#include "platform/platform.h"

#if !RTT_LINUX

/* POSIX has no timed wait that a signal handler can end without a descriptor, so this polls. */
enum { POSIX_POLL_NS = 10000000 };

void rtt_wait_while(atomic_int *word, int value, int64_t ns)
{
    if (ns > 0 && atomic_load(word) == value)
        rtt_sleep(ns < POSIX_POLL_NS ? ns : POSIX_POLL_NS);
}

void rtt_wake(atomic_int *word)
{
    (void)word;
}

void rtt_name_own_thread(const char *name)
{
    (void)name;
}

int rtt_count_threads(void)
{
    return -1;
}

struct rtt_table *rtt_open_table(int first, int second)
{
    (void)first, (void)second;
    return NULL;
}

void rtt_close_table(struct rtt_table *table)
{
    (void)table;
}

int rtt_with_table(struct rtt_table *table, int (*step)(void *data), void *data)
{
    (void)table;
    return step(data);
}

void rtt_lend_table(struct rtt_table *table)
{
    (void)table;
}

void rtt_find_job(const char *variable, const char *value, char job[RTT_JOB_SIZE])
{
    (void)variable, (void)value;
    *job = '\0';
}

void rtt_mark_file(int descriptor, const char *mark)
{
    (void)descriptor, (void)mark;
}

bool rtt_file_has_mark(int descriptor, const char *mark)
{
    (void)descriptor, (void)mark;
    return false;
}

bool rtt_host_is_to_inspect_signals(void)
{
    return false;
}

bool rtt_raise_later(int number, int64_t ns)
{
    (void)number, (void)ns;
    return false;
}

#endif
