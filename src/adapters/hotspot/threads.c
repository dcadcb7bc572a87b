/* A thread is followed from when the JVM makes it, or it attaches itself, until it ends. Java
 * threads announce themselves through JVMTI. The JVM's own do not, and are known by the names that
 * it gives them in the kernel. A thread's clock is credited to its row at each report, and by the
 * thread itself as it ends. */
#include "threads.h"

#include "redirect.h"
#include "rows.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* A new thread bears its creator's name until it has set its own. */
enum { SIGHTINGS_TO_TRUST_NAME = 3 };
enum { KERNEL_NAME_SIZE = 16 };

enum kind { HIDDEN, JAVA, DETACHED };

struct thread {
    struct thread *next, **link; /* `link` points at the pointer to this one */
    pthread_t handle;
    void *(*routine)(void *); /* NULL if the JVM did not make the thread */
    void *argument;
    enum kind kind;
    bool is_main;
    enum row row;
    int sightings;
    int64_t credited_ns;
};

/* The kernel keeps 15 bytes of a name. */
static const struct role {
    const char *prefix;
    enum row row;
} hidden_roles[] = {
    {"C1 CompilerThre", ROW_JIT_C1},
    {"C2 CompilerThre", ROW_JIT_C2},
    {"JVMCI", ROW_JIT_JVMCI},
    {"Sweeper thread", ROW_JIT_SWEEPER},
    {"GC Thread#", ROW_GC_WORKERS},
    {"ZWorker", ROW_GC_WORKERS},
    {"XWorker", ROW_GC_WORKERS},
    {"Shenandoah GC T", ROW_GC_WORKERS},
    {"G1 Conc#", ROW_GC_MARKING},
    {"G1 Main Marker", ROW_GC_MARKING},
    {"G1 Refine", ROW_GC_REFINEMENT},
    {"G1 ", ROW_GC_SERVICE},
    {"Shenandoah", ROW_GC_SERVICE},
    {"ZDriver", ROW_GC_SERVICE},
    {"ZDirector", ROW_GC_SERVICE},
    {"ZStat", ROW_GC_SERVICE},
    {"ZUn", ROW_GC_SERVICE},
    {"XDriver", ROW_GC_SERVICE},
    {"XDirector", ROW_GC_SERVICE},
    {"XStat", ROW_GC_SERVICE},
    {"XUn", ROW_GC_SERVICE},
    {"StringDedup", ROW_GC_SERVICE},
    {"VM Thread", ROW_VM_OPERATIONS},
    {"VM Periodic Tas", ROW_VM_SERVICES},
    {"Service Thread", ROW_VM_SERVICES},
    {"Monitor Deflati", ROW_VM_SERVICES},
    {"RuntimeWorker#", ROW_VM_SERVICES},
    {"AsyncLog Thread", ROW_VM_SERVICES},
};

/* Java threads, but the JVM's own. Some start before JVMTI tells of threads. */
static const char *const service_names[] = {
    "Reference Handl", "Finalizer",       "Signal Dispatch",
    "Common-Cleaner",  "Notification Th", "Attach Listener",
};

/* Its destructor ends the thread that it holds. */
static pthread_key_t own_key;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct thread *threads;
static int64_t spent_ns[CPU_ROW_COUNT];

/* The VM thread's CPU time in pauses. */
static _Atomic int64_t collection_ns, pause_start_ns;
static _Atomic bool is_in_pause;

int64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    if (clock_gettime(clock, &now) != 0)
        return -1;
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static bool is_service(const char *name)
{
    for (size_t i = 0; i < sizeof service_names / sizeof *service_names; i++) {
        if (strcmp(name, service_names[i]) == 0)
            return true;
    }
    return false;
}

static enum row hidden_role(const char *name)
{
    for (size_t i = 0; i < sizeof hidden_roles / sizeof *hidden_roles; i++) {
        if (strncmp(name, hidden_roles[i].prefix, strlen(hidden_roles[i].prefix)) == 0)
            return hidden_roles[i].row;
    }
    return is_service(name) ? ROW_VM_SERVICES : ROW_VM_NATIVE;
}

static enum row role_of(const struct thread *thread)
{
    if (thread->kind == DETACHED)
        return ROW_VM_NATIVE;
    if (thread->is_main)
        return ROW_APP_MAIN;
    char name[KERNEL_NAME_SIZE] = "";
    pthread_getname_np(thread->handle, name, sizeof name);
    if (thread->kind == HIDDEN)
        return hidden_role(name);
    return is_service(name) ? ROW_VM_SERVICES : ROW_APP_THREADS;
}

/* The caller holds the lock. */
static void credit(struct thread *thread)
{
    if (thread->sightings < SIGHTINGS_TO_TRUST_NAME) {
        thread->row = role_of(thread);
        thread->sightings++;
    }
    clockid_t clock;
    int64_t now = pthread_getcpuclockid(thread->handle, &clock) == 0 ? clock_ns(clock) : -1;
    if (now < thread->credited_ns)
        return;
    spent_ns[thread->row] += now - thread->credited_ns;
    thread->credited_ns = now;
}

/* On failure the thread is freed, and its time goes to the rest. */
static bool follow(struct thread *own)
{
    if (pthread_setspecific(own_key, own) != 0) {
        free(own);
        return false;
    }
    own->handle = pthread_self();
    pthread_mutex_lock(&lock);
    own->next = threads;
    own->link = &threads;
    if (threads)
        threads->link = &own->next;
    threads = own;
    pthread_mutex_unlock(&lock);
    return true;
}

static void end_thread(void *data)
{
    struct thread *own = data;
    pthread_mutex_lock(&lock);
    credit(own);
    *own->link = own->next;
    if (own->next)
        own->next->link = own->link;
    pthread_mutex_unlock(&lock);
    free(own);
}

static void *run_thread(void *data)
{
    struct thread made = *(struct thread *)data;
    follow(data);
    return made.routine(made.argument);
}

static int make_thread(pthread_t *handle, const pthread_attr_t *attributes,
                       void *(*routine)(void *), void *argument)
{
    struct thread *thread = malloc(sizeof *thread);
    if (!thread)
        return pthread_create(handle, attributes, routine, argument);
    *thread = (struct thread){.routine = routine, .argument = argument, .kind = HIDDEN};
    int error = pthread_create(handle, attributes, run_thread, thread);
    if (error)
        free(thread);
    return error;
}

static struct thread *follow_outsider(enum kind kind, bool is_main)
{
    struct thread *own = malloc(sizeof *own);
    if (!own)
        return NULL;
    *own = (struct thread){.kind = kind, .is_main = is_main};
    return follow(own) ? own : NULL;
}

bool threads_start(void *jvm)
{
    return pthread_key_create(&own_key, end_thread) == 0 && follow_outsider(JAVA, true) &&
           redirect(jvm, "pthread_create", (void (*)(void))make_thread);
}

/* A thread that the JVM made has one row for all its life. */
static void become(struct thread *own, enum kind kind)
{
    pthread_mutex_lock(&lock);
    if (!own->routine)
        credit(own);
    own->kind = kind;
    own->sightings = 0;
    pthread_mutex_unlock(&lock);
}

void threads_note_start(void)
{
    struct thread *own = pthread_getspecific(own_key);
    own = own ? own : follow_outsider(DETACHED, false);
    if (own)
        become(own, JAVA);
}

void threads_note_end(void)
{
    struct thread *own = pthread_getspecific(own_key);
    if (own && !own->routine)
        become(own, DETACHED);
}

bool threads_is_application(void)
{
    const struct thread *own = pthread_getspecific(own_key);
    return own && row_total(role_of(own)) == ROW_APP_TOTAL;
}

void threads_note_pause_start(void)
{
    pause_start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    is_in_pause = true;
}

void threads_note_pause_end(void)
{
    collection_ns += clock_ns(CLOCK_THREAD_CPUTIME_ID) - pause_start_ns;
    is_in_pause = false;
}

static void feed_cpu_rows(int64_t rows[static CPU_ROW_COUNT])
{
    int64_t totals[CPU_ROW_COUNT] = {0};
    for (enum row row = 0; row < (int)CPU_ROW_COUNT; row++) {
        int64_t ns = rows[row] + totals[row];
        if (ns <= 0)
            continue;
        row_set(row, ns, -1);
        if (row_total(row) != ROW_NONE)
            totals[row_total(row)] += ns;
    }
}

void threads_feed_rows(void)
{
    int64_t rows[CPU_ROW_COUNT];
    pthread_mutex_lock(&lock);
    for (struct thread *thread = threads; thread; thread = thread->next)
        credit(thread);
    memcpy(rows, spent_ns, sizeof rows);
    pthread_mutex_unlock(&lock);

    /* A pause that is going on counts so far, or its time would stick to the wrong row. */
    int64_t start = pause_start_ns;
    bool is_paused = is_in_pause;
    int64_t collecting = collection_ns;
    if (is_paused && is_in_pause && rows[ROW_VM_OPERATIONS] > start)
        collecting += rows[ROW_VM_OPERATIONS] - start;
    rows[ROW_GC_VM_THREAD] = collecting;
    rows[ROW_VM_OPERATIONS] -= collecting;

    int64_t rest = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    for (int row = 0; row < CPU_ROW_COUNT; row++)
        rest -= rows[row];
    rows[ROW_VM_NATIVE] += rest;
    feed_cpu_rows(rows);
}
