/* What report files and their thread need of Linux alone. */
#include "platform/unix.h"

#if RTT_LINUX

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

/* ---- Threads ---- */

/* From the kernel's headers, which a musl system may lack, or an old one have too old. */
enum { LINUX_FUTEX_WAIT_PRIVATE = 128, LINUX_FUTEX_WAKE_PRIVATE = 129, LINUX_CLOSE_UNSHARE = 2 };
#ifndef SYS_close_range
#define SYS_close_range 436
#endif

void rtt_name_own_thread(const char *name)
{
    prctl(PR_SET_NAME, name);
}

void rtt_wait_while(atomic_int *word, int value, int64_t ns)
{
    int saved = errno;
    /* This system call takes two longs even where time_t is wider. */
    int64_t seconds = ns / RTT_NS_PER_SECOND;
    long timeout[2] = {seconds < INT_MAX ? (long)seconds : INT_MAX, (long)(ns % RTT_NS_PER_SECOND)};
    if (ns > 0)
        syscall(SYS_futex, word, LINUX_FUTEX_WAIT_PRIVATE, value, timeout);
    errno = saved;
}

void rtt_wake(atomic_int *word)
{
    int saved = errno;
    syscall(SYS_futex, word, LINUX_FUTEX_WAKE_PRIVATE, INT_MAX);
    errno = saved;
}

/* This needs no descriptor: a folder has two links, and one for each folder in it. A main thread
 * that has ended stays in the list, but has no working folder any more. */
int rtt_count_threads(void)
{
    int saved = errno, count = -1;
    struct stat tasks;
    char first;
    bool main_has_ended = readlink("/proc/self/cwd", &first, 1) < 0 && errno == ENOENT;
    if (stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > 2)
        count = (int)tasks.st_nlink - 2 - main_has_ended;
    errno = saved;
    return count;
}

/* ---- A table of descriptors ---- */

/* A table belongs to a thread, which runs the steps that it is handed. */
enum { TABLE_AT_WORK, TABLE_IDLE };

struct rtt_table {
    uintptr_t thread;
    int low, high;           /* the descriptors that it keeps */
    int (*step)(void *data); /* NULL ends the thread */
    void *data;
    int result;
    atomic_int state;
};

static void table_set_state(struct rtt_table *table, int state)
{
    atomic_store(&table->state, state);
    rtt_wake(&table->state);
}

static void table_await_state(struct rtt_table *table, int state)
{
    while (atomic_load(&table->state) != state)
        rtt_wait_while(&table->state, !state, INT64_MAX);
}

/* Copies of the host's other descriptors would keep its pipes and sockets open. */
static int table_unshare(void *data)
{
    const struct rtt_table *table = data;
    if (syscall(SYS_close_range, table->high + 1, UINT_MAX, LINUX_CLOSE_UNSHARE) != 0)
        return errno;
    if (table->high > table->low + 1)
        syscall(SYS_close_range, table->low + 1, table->high - 1, 0);
    if (table->low > 0)
        syscall(SYS_close_range, 0, table->low - 1, 0);
    return 0;
}

static void *table_serve(void *data)
{
    struct rtt_table *table = data;
    rtt_name_own_thread("rt-timing files");
    while (table->step) {
        table->result = table->step(table->data);
        table_set_state(table, TABLE_IDLE);
        table_await_state(table, TABLE_AT_WORK);
    }
    return NULL;
}

/* ThreadSanitizer knows only one table, and would report races with the host's files. */
__attribute__((weak, visibility("default"))) void table_race_detector(void) __asm__("__tsan_init");

struct rtt_table *rtt_open_table(int first, int second)
{
    struct rtt_table *table = table_race_detector ? NULL : malloc(sizeof *table);
    if (!table)
        return NULL;
    *table = (struct rtt_table){.low = first < second ? first : second,
                                .high = first < second ? second : first,
                                .step = table_unshare,
                                .data = table};
    if (rtt_start_thread(&table->thread, table_serve, table) != 0) {
        free(table);
        return NULL;
    }
    table_await_state(table, TABLE_IDLE);
    if (table->result == 0)
        return table;
    rtt_close_table(table);
    return NULL;
}

void rtt_close_table(struct rtt_table *table)
{
    if (!table)
        return;
    table->step = NULL;
    table_set_state(table, TABLE_AT_WORK);
    rtt_join_thread(table->thread);
    free(table);
}

int rtt_with_table(struct rtt_table *table, int (*step)(void *data), void *data)
{
    if (!table)
        return step(data);
    table->step = step;
    table->data = data;
    table_set_state(table, TABLE_AT_WORK);
    table_await_state(table, TABLE_IDLE);
    return table->result;
}

static struct rtt_table *table_lent;
static _Atomic uintptr_t table_borrower;

void rtt_lend_table(struct rtt_table *table)
{
    table_lent = table;
    atomic_store(&table_borrower, table ? rtt_thread_address() : 0);
}

struct rtt_table *rtt_lent_table(void)
{
    return atomic_load(&table_borrower) == rtt_thread_address() ? table_lent : NULL;
}

/* ---- Jobs ---- */

static const char job_attribute[] = "user.rt-timing.job";

enum { JOB_MAX_ANCESTORS = 256 };

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum { JOB_FIELD_STATE = 3, JOB_FIELD_PARENT = 4, JOB_FIELD_START = 22 };

struct job_process {
    long id, parent;
    long long start;
};

static int job_open(long process, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", process, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static bool job_read_process(long id, struct job_process *process)
{
    char text[512];
    int descriptor = job_open(id, "stat");
    if (descriptor < 0)
        return false;
    ssize_t length = read(descriptor, text, sizeof text - 1);
    close(descriptor);
    text[length > 0 ? length : 0] = '\0';

    /* The name, in parentheses, may hold any character. */
    const char *fields[JOB_FIELD_START + 1], *at = strrchr(text, ')');
    for (int field = JOB_FIELD_STATE; field <= JOB_FIELD_START; field++) {
        at = at ? strchr(at, ' ') : NULL;
        if (!at)
            return false;
        fields[field] = ++at;
    }
    *process = (struct job_process){.id = id,
                                    .parent = strtol(fields[JOB_FIELD_PARENT], NULL, 10),
                                    .start = strtoll(fields[JOB_FIELD_START], NULL, 10)};
    return true;
}

/* Whether the process was started with that setting. One that it exported later does not show,
 * which is what makes two commands typed into one shell two jobs. */
static bool job_inherited(long process, const char *name, const char *value)
{
    const size_t name_length = strlen(name), entry_size = name_length + strlen(value) + 2;
    int descriptor = job_open(process, "environ");
    if (descriptor < 0)
        return false;

    char block[1024];
    size_t matched = 0;
    bool differs = false;
    ssize_t length;
    while (matched < entry_size && (length = read(descriptor, block, sizeof block)) > 0) {
        for (ssize_t i = 0; i < length && matched < entry_size; i++) {
            const char *wanted = matched < name_length    ? name + matched
                                 : matched == name_length ? "="
                                                          : value + (matched - name_length - 1);
            if (!differs && block[i] == *wanted) {
                matched++;
            } else {
                matched = 0;
                differs = block[i] != '\0';
            }
        }
    }
    close(descriptor);
    return matched == entry_size;
}

void rtt_find_job(const char *variable, const char *value, char job[RTT_JOB_SIZE])
{
    struct job_process first;
    *job = '\0';
    if (!job_read_process(getpid(), &first))
        return;
    for (int i = 0; value && i < JOB_MAX_ANCESTORS; i++)
        if (!job_inherited(first.parent, variable, value) ||
            !job_read_process(first.parent, &first))
            break;
    snprintf(job, RTT_JOB_SIZE, "%ld:%lld", first.id, first.start);
}

void rtt_mark_file(int descriptor, const char *mark)
{
    if (*mark)
        fsetxattr(descriptor, job_attribute, mark, strlen(mark), 0);
}

bool rtt_file_has_mark(int descriptor, const char *mark)
{
    char found[RTT_JOB_SIZE] = "";
    return fgetxattr(descriptor, job_attribute, found, sizeof found - 1) > 0 &&
           strcmp(found, mark) == 0;
}

/* ---- Signals that end the process ---- */

/* CPython's, if the process has it. */
extern int Py_IsInitialized(void) __attribute__((weak, visibility("default")));

bool rtt_host_is_to_inspect_signals(void)
{
    return Py_IsInitialized && !Py_IsInitialized();
}

/* The C library's timer_create is not promised to be safe in a handler, and may need librt. */
bool rtt_raise_later(int number, int64_t ns)
{
#ifdef SYS_timer_settime
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number};
    ns = ns > 0 ? ns : 1;
    long times[] = {0, 0, (long)(ns / RTT_NS_PER_SECOND), (long)(ns % RTT_NS_PER_SECOND)};
    int saved = errno, timer = 0;
    bool is_set = syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0 &&
                  syscall(SYS_timer_settime, timer, 0, times, NULL) == 0;
    errno = saved;
    return is_set;
#else
    (void)number, (void)ns;
    return false;
#endif
}

#endif
