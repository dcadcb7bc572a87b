#include "account.h"

#include <rt-timing.h>

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define DEFINE_ROW(constant, name, label, total) {"python." name, label " (CPU)", ROW_##total},
static const rt_timing_def rows[] = {PYTHON_ROWS(DEFINE_ROW)};

/* One depth of nested pieces. A thread keeps each for the next piece at that depth. Its fiber has
 * two zones open: the process's, and the piece's or else the hooks'. */
struct level {
    struct level *outer, *inner;
    rt_timing_fiber *fiber;
    uint64_t piece;
    enum row row;
    const char *subject;
};

struct covered_thread {
    struct covered_thread *next;
    clockid_t clock;
    int64_t covered_from_ns;
    struct level own_stack, *top;
    uint64_t pieces;
};

static int first_timer, process_counter;
static pthread_key_t thread_key;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the next two */
static struct covered_thread *threads;
static int64_t settled_ns; /* of the process's time, all that is in a row but for theirs */

static int64_t read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

struct cpu_clocks account_read_clocks(void)
{
    return (struct cpu_clocks){read_clock(CLOCK_PROCESS_CPUTIME_ID),
                               read_clock(CLOCK_THREAD_CPUTIME_ID)};
}

/* Unlike a zone's, this time does not reach the totals by itself. */
static void add_time(enum row row, int64_t ns, int64_t count)
{
    for (; row != ROW_NONE; row = rows[row].total, count = RT_TIMING_UNKNOWN)
        rt_timing_add(first_timer + row, ns, RT_TIMING_UNKNOWN, count);
}

/* A total that gets added time has only what was added, unless it is a zone too. */
static void push_with_totals(enum row row)
{
    rt_timing_push(first_timer + ROW_PROCESS);
    rt_timing_push(first_timer + rows[row].total);
    rt_timing_push(first_timer + row);
}

/* NULL when memory runs out. The caller has put the thread's earlier time in a row, or leaves it to
 * `feed_uncovered_time`. */
static struct covered_thread *cover_thread(enum row row, int64_t from_ns)
{
    struct covered_thread *thread = calloc(1, sizeof *thread);
    if (!thread || pthread_setspecific(thread_key, thread) != 0) {
        free(thread);
        return NULL;
    }
    pthread_getcpuclockid(pthread_self(), &thread->clock);
    thread->covered_from_ns = from_ns;
    thread->top = &thread->own_stack;
    push_with_totals(row);
    pthread_mutex_lock(&lock);
    thread->next = threads;
    threads = thread;
    pthread_mutex_unlock(&lock);
    return thread;
}

static struct covered_thread *this_thread(void)
{
    struct covered_thread *thread = pthread_getspecific(thread_key);
    return thread ? thread : cover_thread(ROW_APP_THREADS, read_clock(CLOCK_THREAD_CPUTIME_ID));
}

static int64_t covered_time(const struct covered_thread *thread)
{
    return read_clock(thread->clock) - thread->covered_from_ns;
}

static void end_thread(void *value)
{
    struct covered_thread *thread = value, **link = &threads;
    for (struct level *level = thread->own_stack.inner, *inner; level; level = inner) {
        inner = level->inner;
        rt_timing_fiber_free(level->fiber);
        free(level);
    }
    rt_timing_unwind(0);
    pthread_mutex_lock(&lock);
    settled_ns += covered_time(thread);
    while (*link != thread)
        link = &(*link)->next;
    *link = thread->next;
    pthread_mutex_unlock(&lock);
    free(thread);
}

/* The library's thread takes the periodic snapshots, and its time is not the application's. */
static void cover_report_thread(void)
{
    char name[16] = "";
    pthread_getname_np(pthread_self(), name, sizeof name);
    if (strcmp(name, "rt-timing") != 0 || pthread_getspecific(thread_key))
        return;
    int64_t so_far_ns = read_clock(CLOCK_THREAD_CPUTIME_ID);
    if (cover_thread(ROW_VM_TIMING, 0))
        add_time(ROW_VM_TIMING, so_far_ns, 0);
}

/* A thread that never imports or collects is never covered, and has what is left. */
static void feed_uncovered_time(void *data)
{
    (void)data;
    cover_report_thread();
    pthread_mutex_lock(&lock);
    int64_t left_ns = -settled_ns;
    for (const struct covered_thread *thread = threads; thread; thread = thread->next)
        left_ns -= covered_time(thread);
    left_ns += read_clock(CLOCK_PROCESS_CPUTIME_ID);
    left_ns = left_ns > 0 ? left_ns : 0;
    settled_ns += left_ns;
    pthread_mutex_unlock(&lock);
    add_time(ROW_APP_THREADS, left_ns, RT_TIMING_UNKNOWN);
}

/* The pieces under way are the parent's, and are forgotten: a worker that is forked during an
 * import does the application's work. Memory is not freed, since the allocator may be locked. */
static void restart_in_child(void)
{
    pthread_mutex_init(&lock, NULL);
    rt_timing_counter_add(process_counter, 1);
    settled_ns = 0;
    threads = pthread_getspecific(thread_key);
    if (!threads)
        return;
    *threads = (struct covered_thread){.top = &threads->own_stack, .pieces = threads->pieces};
    pthread_getcpuclockid(pthread_self(), &threads->clock);
    rt_timing_fiber_switch(NULL);
}

static int make_rows(void)
{
    first_timer = rt_timing_register(rows, ROW_COUNT);
    process_counter = rt_timing_counter("python.processes", RT_TIMING_COUNT);
    if (first_timer < 0 || process_counter < 0)
        return -1;
    rt_timing_timer_role(first_timer + ROW_COMPILE_TOTAL, RT_TIMING_ROLE_COMPILATION);
    rt_timing_timer_role(first_timer + ROW_GC_TOTAL, RT_TIMING_ROLE_GC);
    rt_timing_timer_options(first_timer + ROW_HOOKS, RT_TIMING_NO_TIMELINE);
    for (int row = 0; row < ROW_COUNT; row++) {
        if (rows[row].total == ROW_GC_TOTAL)
            rt_timing_timer_role(first_timer + row, RT_TIMING_ROLE_GC_PAUSE);
        if (rows[row].total == ROW_COMPILE_TOTAL || rows[row].total == ROW_IMPORT_TOTAL)
            rt_timing_timer_options(first_timer + row, RT_TIMING_WORST_RUNS);
        if (rows[row].total == ROW_APP_TOTAL || rows[row].total == ROW_VM_TOTAL)
            rt_timing_timer_options(first_timer + row, RT_TIMING_ADDS_TO_SELF);
    }
    return 0;
}

int account_start(struct cpu_clocks from, int64_t began_ns)
{
    /* The library's own fork handler is added at its first use, and must run before this one. */
    if (make_rows() != 0 || (errno = pthread_key_create(&thread_key, end_thread)) != 0 ||
        (errno = pthread_atfork(NULL, NULL, restart_in_child)) != 0)
        return -1;
    rt_timing_now();
    if (from.process_ns)
        rt_timing_reset();
    settled_ns = from.process_ns;
    rt_timing_counter_add(process_counter, 1);
    add_time(ROW_VM_STARTUP, began_ns - from.thread_ns, 1);
    add_time(ROW_VM_TIMING, rt_timing_now() - began_ns, RT_TIMING_UNKNOWN);
    if (!cover_thread(ROW_APP_MAIN, from.thread_ns))
        return -1;
    return rt_timing_on_snapshot(feed_uncovered_time, NULL);
}

/* Any call that may allocate will do. */
void account_wake_in_child(void)
{
    rt_timing_timer_options(first_timer, 0);
}

void account_rest_in(enum row row)
{
    if (!this_thread())
        return;
    account_leave_all();
    rt_timing_unwind(0);
    push_with_totals(row);
}

/* NULL when memory runs out. */
static struct level *level_inside(struct level *outer)
{
    if (outer->inner)
        return outer->inner;
    struct level *level = calloc(1, sizeof *level);
    if (!level || !(level->fiber = rt_timing_fiber_new("CPython"))) {
        free(level);
        return NULL;
    }
    level->outer = outer;
    rt_timing_fiber_switch(level->fiber);
    rt_timing_push(first_timer + ROW_PROCESS);
    rt_timing_push(first_timer + ROW_HOOKS);
    return outer->inner = level;
}

uint64_t account_enter(enum row row, const char *subject)
{
    struct covered_thread *thread = this_thread();
    struct level *level = thread ? level_inside(thread->top) : NULL;
    if (!level)
        return 0;
    thread->top = level;
    level->row = row;
    level->subject = subject;
    rt_timing_fiber_switch(level->fiber);
    rt_timing_next(first_timer + row);
    if (subject)
        rt_timing_subject(subject);
    return level->piece = ++thread->pieces;
}

/* Numbers grow inwards, and the thread's own stack has 0. */
static void leave_from(struct covered_thread *thread, uint64_t piece)
{
    while (thread->top->piece >= piece) {
        rt_timing_unwind(2);
        rt_timing_next(first_timer + ROW_HOOKS);
        thread->top = thread->top->outer;
        rt_timing_fiber_switch(thread->top->fiber);
    }
}

void account_leave(uint64_t piece)
{
    struct covered_thread *thread = pthread_getspecific(thread_key);
    if (!thread || !piece)
        return;
    const struct level *level = thread->top;
    while (level->piece > piece)
        level = level->outer;
    if (level->piece == piece)
        leave_from(thread, piece);
}

void account_leave_all(void)
{
    struct covered_thread *thread = pthread_getspecific(thread_key);
    if (thread)
        leave_from(thread, 1);
}

const char *account_subject_in(enum row row)
{
    const struct covered_thread *thread = pthread_getspecific(thread_key);
    return thread && thread->top->row == row ? thread->top->subject : NULL;
}

void account_add_unseen_collections(int64_t count)
{
    int timer = rt_timing_timer_under("python.gc.unseen",
                                      "gc: after the program took our hook from gc.callbacks",
                                      first_timer + ROW_GC_TOTAL);
    rt_timing_add(timer, RT_TIMING_UNKNOWN, RT_TIMING_UNKNOWN, count);
}
