/* A host that does to its process what real VMs do. Its first argument names the scene. A check
 * that fails ends it with the number of the line, since stderr may be closed or full. */
#include "report/report.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : _exit(__LINE__ % 250 + 1))

enum { DESCRIPTORS = 64, SMALL_STACK = 16 << 10, GUARD = 64 << 10 };

static const char *argument;
static sem_t reached;

int __real_rtt_count_threads(void);

int __wrap_rtt_count_threads(void)
{
    return getenv("NO_PROC") ? -1 : __real_rtt_count_threads();
}

static void zone(const char *name)
{
    RT_TIMING_ZONE(rt_timing_timer(name));
}

/* Enough that a report overflows any pipe. */
static void fill(void)
{
    for (int i = 0; i < 3000; i++) {
        char name[32];
        snprintf(name, sizeof name, "many.%d", i);
        zone(name);
    }
}

static void task(void)
{
    rt_timing_task_record(task, 0, 0, RT_TIMING_TASK_TIED, 1000);
}

static pthread_t spawn(void *(*run)(void *))
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run, NULL) == 0);
    return thread;
}

static void stand_still(void *unused)
{
    (void)unused;
    sem_post(&reached);
    for (;;)
        pause();
}

static __attribute__((noinline)) int open_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 4 * DESCRIPTORS; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

/* ---- Descriptors ---- */

static void close_from(int first)
{
    for (int descriptor = first; descriptor < DESCRIPTORS; descriptor++)
        close(descriptor);
}

/* Each number must be free when it is asked for, and stay ours, and the file must stay empty. */
static void reopen_from(int first)
{
    close_from(first);
    for (int descriptor = first; descriptor < DESCRIPTORS; descriptor++)
        REQUIRE(open("own", O_WRONLY | O_CREAT | O_APPEND, 0666) == descriptor);
    usleep(300);
    for (int descriptor = first; descriptor < DESCRIPTORS; descriptor++) {
        struct stat status;
        REQUIRE(fstat(descriptor, &status) == 0 && status.st_size == 0);
    }
}

static void churn_descriptors(void)
{
    for (int round = 0; round < 300; round++) {
        zone("a");
        task();
        close_from(1);
        for (int i = 0; i < 100; i++)
            REQUIRE(write(1 + i % 2, "HOST", 4) < 0);
        reopen_from(1);
        reopen_from(3);
    }
    reopen_from(1);
}

static void replace_descriptors(void)
{
    zone("a");
    reopen_from(1);
}

static void *print_for_ever(void *unused)
{
    while (write(STDOUT_FILENO, "HOST", 4) < 0)
        continue;
    REQUIRE(unused);
    return NULL;
}

static void report_with_no_stdout(void)
{
    zone("a");
    close_from(1);
    spawn(print_for_ever);
    for (int i = 0; i < 100; i++)
        REQUIRE(rt_timing_report_to("r.json", NULL) == 0);
}

/* ---- A small stack ---- */

static void *report_all(void *unused)
{
    FILE *file = fopen("printed", "w");
    rt_timing_output("no/such/folder.json", NULL);
    for (const struct rtt_format *format = rtt_formats; format->name; format++) {
        REQUIRE(rt_timing_report_to("link", format->name) == 0);
        REQUIRE(rt_timing_report_to("/dev/stdout", format->name) == 0);
        REQUIRE(rt_timing_report(file, format->name) == 0);
        REQUIRE(rt_timing_report(stdout, format->name) == 0);
    }
    rt_timing_print_time_stats(file);
    char line[200];
    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    REQUIRE(rt_timing_summary(snapshot, "all", line, sizeof line) > 0);
    exit(unused != NULL);
}

static void report_on_small_stack(void)
{
    rt_timing_timeline(10000);
    rt_timing_timer_options(rt_timing_timer("deep.0"), RT_TIMING_HISTOGRAM);
    rt_timing_gauge_set(rt_timing_gauge("heap", RT_TIMING_BYTES), 5);
    task();
    for (int depth = 0; depth < 300; depth++) {
        char name[32];
        snprintf(name, sizeof name, "deep.%d", depth);
        rt_timing_push(rt_timing_timer(name));
    }
    rt_timing_unwind(0);
    for (int depth = 0, total = rt_timing_timer("total"); depth < 60; depth++) {
        char name[32];
        snprintf(name, sizeof name, "total.%d", depth);
        total = rt_timing_timer_under(name, NULL, total);
        rt_timing_add(total, 1000, 1000, 1);
    }
    rt_timing_pop(-5);
    REQUIRE(symlink("target", "link") == 0);

    size_t size = SMALL_STACK > PTHREAD_STACK_MIN ? SMALL_STACK : PTHREAD_STACK_MIN;
    char *stack = mmap(NULL, GUARD + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(mprotect(stack + GUARD, size, PROT_READ | PROT_WRITE) == 0);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstack(&attributes, stack + GUARD, size) == 0);
    REQUIRE(pthread_create(&thread, &attributes, report_all, NULL) == 0);
    pthread_join(thread, NULL);
}

/* ---- Never ending ---- */

static void fill_and_wait(void)
{
    fill();
    usleep(200000);
}

static void print_report(void)
{
    fill();
    REQUIRE(rt_timing_report(stdout, "json") == -1 && errno == ETIMEDOUT);
}

static void *hold_stdout(void *unused)
{
    flockfile(stdout);
    stand_still(unused);
    return NULL;
}

static void stop_with_stdout_locked(void)
{
    zone("a");
    spawn(hold_stdout);
    sem_wait(&reached);
}

/* It leaves without the C library's flush, which may wait for that lock. */
static void print_to_locked_stdout(void)
{
    stop_with_stdout_locked();
    REQUIRE(rt_timing_report(stdout, "json") == -1 && errno == ETIMEDOUT);
    _exit(0);
}

static void stick_once(void *unused)
{
    static _Atomic int calls;
    if (calls++ == 0)
        stand_still(unused);
}

static void stick_in_callback(void)
{
    zone("a");
    rt_timing_on_snapshot(stick_once, NULL);
    sem_wait(&reached);
}

static void *work_late(void *unused)
{
    zone("early");
    usleep(4000000);
    unlink("r.json");
    while (access("r.json", F_OK) != 0)
        usleep(1000);
    zone("late");
    return unused;
}

static void fork_first(void)
{
    if (fork() == 0) {
        rt_timing_add(RT_TIMING_JIT_PARSE, 1, 1, 1);
        while (access("r.json", F_OK) != 0)
            usleep(1000);
        _exit(0);
    }
    wait(NULL);
}

static void unload_unused(void)
{
    int before = __real_rtt_count_threads();
    void *library = dlopen(argument, RTLD_NOW | RTLD_LOCAL);
    REQUIRE(library && __real_rtt_count_threads() == before + 1);
    REQUIRE(dlclose(library) == 0);
    for (int waited_ms = 0; __real_rtt_count_threads() != before; waited_ms++) {
        REQUIRE(waited_ms < 10000);
        usleep(1000);
    }
}

static void leave_main(void)
{
    if (*argument)
        spawn(work_late);
    pthread_exit(NULL);
}

/* ---- Cancellation, and handlers that do not return ---- */

static void *report_while_cancelled(void *unused)
{
    FILE *file = fopen("printed", "w");
    pthread_cancel(pthread_self());
    REQUIRE(rt_timing_output("own.json", NULL) == 0);
    REQUIRE(rt_timing_report_to("r.json", NULL) == 0);
    REQUIRE(rt_timing_report_to("/dev/null", NULL) == 0);
    REQUIRE(rt_timing_report_to("/dev/stdout", NULL) == 0);
    REQUIRE(rt_timing_report_to("no/r.json", NULL) == -1);
    REQUIRE(rt_timing_report(file, "json") == 0);
    rt_timing_print_time_stats(stdout);
    rt_timing_attach_builtin("tracy-less");
    sem_post(&reached);
    pthread_testcancel();
    return unused;
}

static void cancel_reports(void)
{
    int before = open_descriptors();
    void *result;
    pthread_join(spawn(report_while_cancelled), &result);
    REQUIRE(result == PTHREAD_CANCELED && sem_trywait(&reached) == 0);
    REQUIRE(open_descriptors() == before + 1);
}

static sigjmp_buf landing;

static void on_alarm_exit(int number)
{
    (void)number;
    exit(0); /* NOLINT(bugprone-signal-handler,cert-sig30-c): hosts do. */
}

static void on_alarm_jump(int number)
{
    siglongjmp(landing, number);
}

static void report_until_alarm(void (*handler)(int), int microseconds)
{
    signal(SIGALRM, handler);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL);
    for (;;) {
        if (strcmp(argument, "stdout") == 0)
            rt_timing_report(stdout, "json");
        else
            rt_timing_report_to(argument, "json");
    }
}

static void exit_in_report(void)
{
    fill();
    report_until_alarm(on_alarm_exit, 1 + getpid() * 997 % 50000);
}

static void *use_stdout(void *unused)
{
    REQUIRE(ftrylockfile(stdout) == 0);
    funlockfile(stdout);
    return unused;
}

static void jump_from_report(void)
{
    static volatile int jumps;
    fill();
    int before = open_descriptors(), cancel_state;
    sigsetjmp(landing, 1);
    if (jumps++ < 10)
        report_until_alarm(on_alarm_jump, 3000 * jumps);
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &cancel_state);
    REQUIRE(cancel_state == PTHREAD_CANCEL_ENABLE && open_descriptors() == before);
    pthread_join(spawn(use_stdout), NULL);
}

/* ---- Every feature, for the list of system calls ---- */

static void *probe_in_every_way(void *unused)
{
    int timer = rt_timing_timer("a");
    rt_timing_timer_options(timer, RT_TIMING_HISTOGRAM);
    rt_timing_fiber *fiber = rt_timing_fiber_new("fiber");
    rt_timing_fiber_switch(fiber);
    rt_timing_push(timer);
    rt_timing_textf("text %d", 1);
    usleep(3000);
    rt_timing_pop(timer);
    rt_timing_fiber_switch(NULL);
    rt_timing_fiber_free(fiber);
    rt_timing_start(timer);
    rt_timing_stop(timer);
    rt_timing_gauge_set(rt_timing_gauge("heap", RT_TIMING_BYTES), 5);
    task();
    rt_timing_snapshot_free(rt_timing_measure_end(rt_timing_measure_begin(RT_TIMING_THIS_THREAD)));
    return unused;
}

static void use_everything(void)
{
    probe_in_every_way(NULL);
    pthread_join(spawn(probe_in_every_way), NULL);
    fill();
    REQUIRE(rt_timing_output("own.trace.json", NULL) == 0);
    raise(SIGUSR1);
    REQUIRE(rt_timing_report_to("/dev/null", NULL) == 0);
    REQUIRE(rt_timing_report_to("/dev/stdout", "tasks") == 0);
    REQUIRE(rt_timing_report_to("/dev/stderr", NULL) == -1);
    REQUIRE(rt_timing_report_to("now.html", NULL) == 0);
    REQUIRE(rt_timing_report_to("now.html", NULL) == 0);
    rt_timing_print_time_stats(stdout);
    rt_timing_reset();
    if (fork() == 0) {
        zone("child");
        usleep(50000);
        exit(0);
    }
    int status;
    REQUIRE(wait(&status) > 0 && status == 0);
    pthread_exit(NULL);
}

/* Marks the end of the loader's system calls, before the library's constructor. */
static void mark_start(void)
{
    getppid();
}

__attribute__((section(".preinit_array"), used)) static void (*const marker)(void) = mark_start;

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        {"churn-descriptors", churn_descriptors},
        {"replace-descriptors", replace_descriptors},
        {"report-with-no-stdout", report_with_no_stdout},
        {"small-stack", report_on_small_stack},
        {"fill", fill_and_wait},
        {"print-report", print_report},
        {"lock-stdout", stop_with_stdout_locked},
        {"print-to-locked-stdout", print_to_locked_stdout},
        {"stick-in-callback", stick_in_callback},
        {"fork-first", fork_first},
        {"unload-unused", unload_unused},
        {"leave-main", leave_main},
        {"cancel", cancel_reports},
        {"exit-in-report", exit_in_report},
        {"jump-from-report", jump_from_report},
        {"everything", use_everything},
    };
    argument = argc > 2 ? argv[2] : "";
    sem_init(&reached, 0, 0);
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
            return 0;
        }
    }
    return 255;
}
