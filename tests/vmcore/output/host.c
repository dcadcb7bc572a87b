/* An instrumented program whose arguments are its script, for the tests of report files and of the
 * command. It runs on a clock of its own, which only "work" moves. */
#include <rt-timing.h>

#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MILLISECOND = 1000000, SCRIPT_FAILED = 99, CROWD = 4 };

static _Thread_local int64_t worked_ns;
static _Atomic int64_t elapsed_ns;
static void *copy;

static int read_clock(int64_t *cpu_ns, int64_t *wall_ns)
{
    *cpu_ns = worked_ns;
    *wall_ns = elapsed_ns;
    return 0;
}

static void require(int condition, const char *what)
{
    if (condition)
        return;
    perror(what);
    _exit(SCRIPT_FAILED);
}

static int number(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

static void work(int ms)
{
    worked_ns += (int64_t)ms * MILLISECOND;
    elapsed_ns += (int64_t)ms * MILLISECOND;
}

static void do_zone(char **words)
{
    RT_TIMING_ZONE(rt_timing_timer(words[0]));
    work(number(words[1]));
}

/* A zone that stays open. The probe after the work shows the clock to the other threads. */
static void do_open(char **words)
{
    rt_timing_push(rt_timing_timer(words[0]));
    work(number(words[1]));
    RT_TIMING_ZONE(rt_timing_timer("glance"));
}

static void do_histogram(char **words)
{
    rt_timing_timer_options(rt_timing_timer(words[0]), RT_TIMING_HISTOGRAM);
}

static void do_many(char **words)
{
    for (int i = 0; i < number(words[0]); i++) {
        char name[32];
        snprintf(name, sizeof name, "many.%d", i);
        rt_timing_add(rt_timing_timer(name), i, i, 1);
    }
}

static void do_count(char **words)
{
    rt_timing_counter_add(rt_timing_counter(words[0], RT_TIMING_COUNT), number(words[1]));
}

static void do_cacao(char **words)
{
    rt_timing_add(RT_TIMING_JIT_PARSE, (int64_t)number(words[0]) * MILLISECOND, -1, 1);
    rt_timing_add(RT_TIMING_JIT_TOTAL, (int64_t)number(words[0]) * 2 * MILLISECOND, -1, 1);
    rt_timing_print_time_stats(stdout);
}

static void *probe_a_while(void *zones)
{
    for (int i = 0; i < *(int *)zones; i++) {
        RT_TIMING_ZONE(rt_timing_timer("crowd"));
        work(1);
    }
    return NULL;
}

static void do_crowd(char **words)
{
    int zones = number(words[0]);
    pthread_t threads[CROWD];
    for (int i = 0; i < CROWD; i++)
        require(pthread_create(&threads[i], NULL, probe_a_while, &zones) == 0, "pthread_create");
    for (int i = 0; i < CROWD; i++)
        pthread_join(threads[i], NULL);
}

/* Waits until the history has so many spans. The last, which is still open, shows only if it has a
 * length, so each look moves the clock by a nanosecond. */
static void do_spans(char **words)
{
    for (int has_span = 0; !has_span; poll(NULL, 0, 2)) {
        elapsed_ns++;
        rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
        has_span = rt_timing_snapshot_span(snapshot, number(words[0]) - 1) != NULL;
        rt_timing_snapshot_free(snapshot);
    }
}

static void do_say(char **words)
{
    puts(words[0]);
}

/* Prints its process id, and waits for a line. */
static void do_pause(char **words)
{
    (void)words;
    printf("%ld\n", (long)getpid());
    fflush(stdout);
    /* ThreadSanitizer delivers a signal during poll, but holds it back during read. */
    while (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1) < 0)
        continue;
    char c = 0;
    while (c != '\n' && read(STDIN_FILENO, &c, 1) == 1)
        continue;
}

static void do_chdir(char **words)
{
    require(chdir(words[0]) == 0, "chdir");
}

static void do_report(char **words)
{
    require(rt_timing_report_to(words[0], *words[1] ? words[1] : NULL) == 0, "rt_timing_report_to");
}

static void do_output(char **words)
{
    require(rt_timing_output(words[0], NULL) == 0, "rt_timing_output");
}

static void do_limit_files(char **words)
{
    struct rlimit limit = {number(words[0]), number(words[0])};
    require(setrlimit(RLIMIT_FSIZE, &limit) == 0, "setrlimit");
}

static void say_handled(int signal_number)
{
    (void)signal_number;
    static const char line[] = "handled\n";
    if (write(STDOUT_FILENO, line, sizeof line - 1) < 0)
        _exit(SCRIPT_FAILED);
}

static void do_handle(char **words)
{
    signal(number(words[0]), say_handled);
}

static void do_raise(char **words)
{
    raise(number(words[0]));
}

static void do_exit(char **words)
{
    exit(number(words[0]));
}

static void do_finish(char **words)
{
    (void)words;
    rt_timing_output_finish();
}

static void do_vanish(char **words)
{
    (void)words;
    _exit(0);
}

static void do_daemon(char **words)
{
    (void)words;
    require(daemon(1, 1) == 0, "daemon");
}

static void do_leave_thread(char **words)
{
    (void)words;
    pthread_exit(NULL);
}

/* A second copy of the library, beside the one that is linked in. */
static void do_load(char **words)
{
    copy = dlopen(words[0], RTLD_NOW | RTLD_LOCAL);
    require(copy != NULL, words[0]);
    int (*timer)(const char *) = dlsym(copy, "rt_timing_timer");
    void (*add)(int, int64_t, int64_t, int64_t) = dlsym(copy, "rt_timing_add");
    add(timer(words[1]), MILLISECOND, MILLISECOND, 1);
}

static void do_unload(char **words)
{
    (void)words;
    require(dlclose(copy) == 0, "dlclose");
}

static const struct step {
    const char *name;
    int words;
    void (*run)(char **words);
} steps[] = {
    {"zone", 2, do_zone},
    {"open", 2, do_open},
    {"many", 1, do_many},
    {"count", 2, do_count},
    {"cacao", 1, do_cacao},
    {"crowd", 1, do_crowd},
    {"spans", 1, do_spans},
    {"say", 1, do_say},
    {"pause", 0, do_pause},
    {"chdir", 1, do_chdir},
    {"report", 2, do_report},
    {"output", 1, do_output},
    {"limit-files", 1, do_limit_files},
    {"handle", 1, do_handle},
    {"raise", 1, do_raise},
    {"exit", 1, do_exit},
    {"finish", 0, do_finish},
    {"vanish", 0, do_vanish},
    {"daemon", 0, do_daemon},
    {"load", 2, do_load},
    {"unload", 0, do_unload},
    {"leave-thread", 0, do_leave_thread},
    {"histogram", 1, do_histogram},
    {NULL, 0, NULL},
};

/* The child goes on with the script. The parent waits for it, and goes on after the next "exit". */
static char **fork_script(char **words)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        return words;
    int status;
    require(waitpid(child, &status, 0) == child, "waitpid");
    while (strcmp(*words, "exit") != 0)
        words++;
    return words + 2;
}

int main(int argc, char **argv)
{
    (void)argc;
    char **words = argv + 1;
    /* These two come before the library's first use. */
    if (*words && (strcmp(*words, "chdir") == 0 || strcmp(*words, "handle") == 0)) {
        (strcmp(*words, "chdir") == 0 ? do_chdir : do_handle)(words + 1);
        words += 2;
    }
    require(rt_timing_set_clock(read_clock) == 0, "rt_timing_set_clock");
    while (*words) {
        if (strcmp(*words, "fork") == 0) {
            words = fork_script(words + 1);
            continue;
        }
        const struct step *step = steps;
        while (step->name && strcmp(step->name, *words) != 0)
            step++;
        require(step->name != NULL, *words);
        step->run(words + 1);
        words += 1 + step->words;
    }
    return 0;
}
