#include "threads.h"

#include <rt-timing.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

struct thread {
    struct thread *next;
    thread_body *body;
    void *argument;
    clockid_t clock;
    enum row rest_row;
    int64_t rest_ns, rest_probe_ns; /* as far as they have been fed */
    struct spans spans;
};

/* The library is preloaded, so this needs no call to be found. */
static _Thread_local struct thread *own __attribute__((tls_model("initial-exec")));

static pthread_once_t has_key = PTHREAD_ONCE_INIT;
static pthread_key_t end_key;
static _Atomic pid_t started_in; /* the child of a fork may find the lock held for ever */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards these, and the threads' rests */
static struct thread *threads;
static int64_t settled_ns; /* of the process's time, all that is in a row but for theirs */
static bool are_spans_over;

static void feed(enum row row, int64_t cpu_ns)
{
    row_add(row, cpu_ns, RT_TIMING_UNKNOWN, RT_TIMING_UNKNOWN);
}

/* Returns the thread's CPU time. */
static int64_t feed_rest(struct thread *thread, bool is_cut_short)
{
    int64_t cpu_ns = read_clock(thread->clock), probe_ns = thread->spans.rest_probe_ns;
    int64_t rest_ns = are_spans_over ? cpu_ns - thread->spans.fed_ns
                                     : spans_rest(&thread->spans, cpu_ns, is_cut_short);
    if (rest_ns > thread->rest_ns) {
        feed(thread->rest_row, rest_ns - thread->rest_ns);
        rt_timing_probe_cost(row_timer(thread->rest_row), probe_ns - thread->rest_probe_ns);
        thread->rest_ns = rest_ns;
        thread->rest_probe_ns = probe_ns;
    }
    return cpu_ns;
}

static bool lock_if_started(void)
{
    return started_in == getpid() && pthread_mutex_lock(&lock) == 0;
}

/* The process's clock is read first, so that no followed thread's time is taken for another's. */
static void feed_all(void *unused)
{
    (void)unused;
    if (!lock_if_started())
        return;
    int64_t left_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID) - settled_ns;
    for (struct thread *thread = threads; thread; thread = thread->next)
        left_ns -= feed_rest(thread, false);
    left_ns = left_ns > 0 ? left_ns : 0;
    settled_ns += left_ns;
    feed(ROW_THREADS, left_ns);
    pthread_mutex_unlock(&lock);
}

static void end_thread(void *value)
{
    struct thread *thread = value, **link = &threads;
    own = NULL;
    if (started_in && started_in != getpid())
        return;
    spans_catch_up(&thread->spans);
    pthread_mutex_lock(&lock);
    settled_ns += started_in ? feed_rest(thread, true) : 0;
    while (*link != thread)
        link = &(*link)->next;
    *link = thread->next;
    pthread_mutex_unlock(&lock);
    spans_destroy(&thread->spans);
    free(thread);
}

static void make_key(void)
{
    if (pthread_key_create(&end_key, end_thread) != 0)
        end_key = (pthread_key_t)-1;
}

static void follow_this(struct thread *thread)
{
    pthread_once(&has_key, make_key);
    if ((started_in && started_in != getpid()) || pthread_setspecific(end_key, thread) != 0) {
        free(thread);
        return;
    }
    pthread_getcpuclockid(pthread_self(), &thread->clock);
    pthread_mutex_lock(&lock);
    thread->next = threads;
    threads = thread;
    pthread_mutex_unlock(&lock);
    own = thread;
}

static struct thread *new_thread(enum row row)
{
    struct thread *thread = calloc(1, sizeof *thread);
    if (!thread)
        return NULL;
    thread->rest_row = row;
    spans_init(&thread->spans);
    return thread;
}

static void *run_followed(void *data)
{
    struct thread *thread = data;
    thread_body *body = thread->body;
    void *argument = thread->argument;
    follow_this(thread);
    return body(argument);
}

void threads_follow(enum row row, thread_body **body, void **argument)
{
    struct thread *thread = new_thread(row);
    if (!thread)
        return;
    thread->body = *body;
    thread->argument = *argument;
    *body = run_followed;
    *argument = thread;
}

/* The library's own threads begin in its first call, and are then known by their creator's row. */
bool threads_start(int64_t startup_ns)
{
    if (!threads_spans())
        return false;
    own->rest_row = ROW_TIMING;
    own->rest_ns = startup_ns;
    if (!rows_make() || rt_timing_on_snapshot(feed_all, NULL) != 0) {
        own->rest_row = ROW_THREADS;
        return false;
    }
    feed(ROW_STARTUP, startup_ns);
    started_in = getpid();
    return true;
}

struct spans *threads_spans_if_any(void)
{
    return own ? &own->spans : NULL;
}

struct spans *threads_spans(void)
{
    struct thread *thread = own ? NULL : new_thread(ROW_THREADS);
    if (thread)
        follow_this(thread);
    return threads_spans_if_any();
}

enum row threads_rest_row(void)
{
    return own ? own->rest_row : ROW_THREADS;
}

void threads_rest_in(enum row row)
{
    if (!own || !lock_if_started())
        return;
    feed_rest(own, false);
    own->rest_row = row;
    pthread_mutex_unlock(&lock);
}

void threads_cut_spans_short(void)
{
    if (!lock_if_started())
        return;
    for (struct thread *thread = threads; thread; thread = thread->next)
        feed_rest(thread, true);
    are_spans_over = true;
    pthread_mutex_unlock(&lock);
}
