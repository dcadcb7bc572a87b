/* A host that meets SIGINT or SIGTERM in the way that its first argument names; the second is the
 * signal's number. The library's allocations need a lock that this may hold. */
#include <rt-timing.h>

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t malloc_lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction previous;
static int number;
static _Atomic bool python_has_started = true;

void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
int Py_IsInitialized(void);

void *__wrap_calloc(size_t count, size_t size)
{
    pthread_mutex_lock(&malloc_lock);
    pthread_mutex_unlock(&malloc_lock);
    return __real_calloc(count, size);
}

int Py_IsInitialized(void)
{
    return python_has_started;
}

static void say(const char *line)
{
    if (write(STDOUT_FILENO, line, strlen(line)) < 0)
        _exit(EXIT_FAILURE);
}

static void handle_and_pass_on(int signal_number)
{
    say("handled\n");
    if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN)
        previous.sa_handler(signal_number);
}

static void install_handler(void)
{
    sigaction(number, &(struct sigaction){.sa_handler = handle_and_pass_on}, &previous);
}

static bool has_default_action(int signal_number)
{
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
}

static void await_caught(int signal_number)
{
    while (has_default_action(signal_number))
        poll(NULL, 0, 2);
}

static void fork_and_stop_child(void)
{
    if (fork() == 0) {
        rt_timing_add(rt_timing_timer("child"), 3000000, 3000000, 1);
        raise(number);
        _exit(0);
    }
    int status;
    if (wait(&status) < 0 || !WIFSIGNALED(status) || WTERMSIG(status) != number)
        say("the child lived\n");
}

static void raise_again(void *unused)
{
    (void)unused;
    kill(getpid(), number);
}

int main(int argc, char **argv)
{
    const char *way = argc == 3 ? argv[1] : "";
    number = argc == 3 ? (int)strtol(argv[2], NULL, 10) : SIGTERM;
    signal(SIGINT, SIG_DFL);
    if (strcmp(way, "handled-before") == 0)
        install_handler();
    if (strcmp(way, "ignored") == 0)
        signal(number, SIG_IGN);
    python_has_started = strcmp(way, "python") != 0;

    rt_timing_add(rt_timing_timer("work"), 7000000, 7000000, 1);

    if (!python_has_started) {
        poll(NULL, 0, 200);
        if (has_default_action(number))
            install_handler();
        python_has_started = true;
    }
    if (strcmp(way, "at-once") == 0)
        raise(number);
    if (strcmp(way, "unchanged") == 0) {
        poll(NULL, 0, 200);
    } else {
        await_caught(SIGINT);
        await_caught(SIGTERM);
    }
    if (strcmp(way, "handled-after") == 0)
        install_handler();
    if (strcmp(way, "child") == 0)
        fork_and_stop_child();
    if (strcmp(way, "in-report") == 0)
        return rt_timing_on_snapshot(raise_again, NULL);
    bool is_in_malloc = strcmp(way, "in-malloc") == 0 || strcmp(way, "stuck-in-malloc") == 0;
    if (is_in_malloc)
        pthread_mutex_lock(&malloc_lock);
    raise(number);
    if (strcmp(way, "in-malloc") == 0)
        pthread_mutex_unlock(&malloc_lock);
    if (is_in_malloc)
        for (;;)
            pause();
    say("ran on\n");
    return 0;
}
