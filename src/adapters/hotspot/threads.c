/* Java threads announce themselves through JVMTI. The JVM's own threads do not, and are known by
 * the names that it gives them in the kernel. Each thread's clock is credited to its row as far as
 * it has been read, so what a thread has spent stays when it ends. */
#include "threads.h"

#include "rows.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A new thread bears its creator's name until it has set its own. */
enum { SIGHTINGS_TO_TRUST_NAME = 3 };
enum { KERNEL_NAME_SIZE = 16 };

struct thread {
    pid_t id;
    enum row row;
    bool is_java;  /* between its JVMTI start and end */
    bool is_alive; /* as of the current poll */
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
    {"StringDedup", ROW_GC_SERVICE},
    {"VM Thread", ROW_VM_OPERATIONS},
    {"VM Periodic Tas", ROW_VM_SERVICES},
    {"Service Thread", ROW_VM_SERVICES},
    {"Monitor Deflati", ROW_VM_SERVICES},
    {"RuntimeWorker#", ROW_VM_SERVICES},
};

/* Java threads, but the JVM's own. Some start before JVMTI tells of threads. */
static const char *const service_names[] = {
    "Reference Handl", "Finalizer",       "Signal Dispatch",
    "Common-Cleaner",  "Notification Th", "Attach Listener",
};

static struct thread *threads; /* by id */
static size_t thread_count, thread_capacity;
static pid_t main_id;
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

/* The kernel's number for a thread's CPU clock; pthread_getcpuclockid would need its pthread_t. */
static clockid_t cpu_clock_of(pid_t id)
{
    enum { PER_THREAD = 4, SCHEDULER_TIME = 2 };
    return (clockid_t)(~(unsigned)id << 3 | PER_THREAD | SCHEDULER_TIME);
}

static pid_t own_id(void)
{
    return (pid_t)syscall(SYS_gettid);
}

static size_t position_of(pid_t id)
{
    size_t low = 0, high = thread_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (threads[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* NULL when memory runs out; the thread's time then goes to the rest. */
static struct thread *find_or_add(pid_t id)
{
    size_t at = position_of(id);
    if (at < thread_count && threads[at].id == id)
        return &threads[at];
    if (thread_count == thread_capacity) {
        size_t capacity = thread_capacity ? 2 * thread_capacity : 64;
        struct thread *grown = realloc(threads, capacity * sizeof *grown);
        if (!grown)
            return NULL;
        threads = grown;
        thread_capacity = capacity;
    }
    memmove(&threads[at + 1], &threads[at], (thread_count++ - at) * sizeof *threads);
    threads[at] = (struct thread){.id = id, .row = ROW_VM_NATIVE};
    return &threads[at];
}

/* ROW_VM_NATIVE is the remainder of the process's time, so nothing is credited to it. */
static void credit(struct thread *thread)
{
    int64_t now = thread->row == ROW_VM_NATIVE ? -1 : clock_ns(cpu_clock_of(thread->id));
    if (now < 0)
        return;
    if (now < thread->credited_ns) /* a new thread has been given the id of one that ended */
        thread->credited_ns = 0;
    spent_ns[thread->row] += now - thread->credited_ns;
    thread->credited_ns = now;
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

static void read_name(pid_t id, char name[static KERNEL_NAME_SIZE + 1])
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/comm", (int)id);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, name, KERNEL_NAME_SIZE);
    name[length > 0 ? length - 1 : 0] = '\0';
    if (file >= 0)
        close(file);
}

void threads_note_main(void)
{
    main_id = own_id();
    threads_note_start();
}

void threads_note_start(void)
{
    struct thread *thread = find_or_add(own_id());
    if (!thread)
        return;
    char name[KERNEL_NAME_SIZE] = "";
    prctl(PR_GET_NAME, name);
    thread->is_java = true;
    if (thread->id == main_id)
        thread->row = ROW_APP_MAIN;
    else
        thread->row = is_service(name) ? ROW_VM_SERVICES : ROW_APP_THREADS;
}

/* The entry stays while the kernel's thread does, since that may attach itself again. */
void threads_note_end(void)
{
    struct thread *thread = find_or_add(own_id());
    if (!thread)
        return;
    credit(thread);
    thread->is_java = false;
    thread->row = ROW_VM_NATIVE;
    thread->sightings = SIGHTINGS_TO_TRUST_NAME;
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

static void visit(pid_t id)
{
    struct thread *thread = find_or_add(id);
    if (!thread)
        return;
    thread->is_alive = true;
    if (thread->is_java)
        return;
    if (thread->sightings < SIGHTINGS_TO_TRUST_NAME) {
        char name[KERNEL_NAME_SIZE + 1];
        read_name(id, name);
        thread->row = hidden_role(name);
        thread->sightings++;
    }
    credit(thread);
}

/* A listing can skip a thread while others end, so the clock has the last word. */
static void forget_ended(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < thread_count; i++) {
        if (!threads[i].is_alive && clock_ns(cpu_clock_of(threads[i].id)) < 0)
            continue;
        threads[kept] = threads[i];
        threads[kept++].is_alive = false;
    }
    thread_count = kept;
}

void threads_poll(void)
{
    DIR *folder = opendir("/proc/self/task");
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));) {
            pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
            if (id > 0)
                visit(id);
        }
        closedir(folder);
    }
    forget_ended();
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
    threads_poll();
    /* A pause that is going on counts so far, or its time would stick to the wrong row. */
    int64_t start = pause_start_ns;
    bool is_paused = is_in_pause;
    int64_t collecting = collection_ns;
    if (is_paused && is_in_pause && spent_ns[ROW_VM_OPERATIONS] > start)
        collecting += spent_ns[ROW_VM_OPERATIONS] - start;
    for (size_t i = 0; i < thread_count; i++) {
        if (threads[i].is_java)
            credit(&threads[i]);
    }

    int64_t rows[CPU_ROW_COUNT], rest = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    memcpy(rows, spent_ns, sizeof rows);
    rows[ROW_GC_VM_THREAD] = collecting;
    rows[ROW_VM_OPERATIONS] -= collecting;
    for (int row = 0; row < CPU_ROW_COUNT; row++)
        rest -= rows[row];
    rows[ROW_VM_NATIVE] = rest;
    feed_cpu_rows(rows);
}
