/* A host with a malloc of its own, which ends the process where a real one would deadlock. It locks
 * that malloc around a fork, in handlers that it registers after the library's. */
#include <rt-timing.h>

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEADLOCK = 70, NO_GLIBC = 77, PATIENCE_SECONDS = 60 };

#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void __libc_free(void *memory);

static pthread_mutex_t heap = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int holds_heap;
static pid_t child = -1;

static void lock_heap(void)
{
    if (holds_heap)
        _exit(DEADLOCK);
    pthread_mutex_lock(&heap);
    holds_heap = 1;
}

static void unlock_heap(void)
{
    holds_heap = 0;
    pthread_mutex_unlock(&heap);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
void *malloc(size_t size)
{
    lock_heap();
    void *memory = __libc_malloc(size);
    unlock_heap();
    return memory;
}

void *calloc(size_t count, size_t size)
{
    lock_heap();
    void *memory = __libc_calloc(count, size);
    unlock_heap();
    return memory;
}

void free(void *memory)
{
    lock_heap();
    __libc_free(memory);
    unlock_heap();
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void fork_in_handler(int number)
{
    (void)number;
    child = fork();
}

static void await_own_report(void)
{
    char name[32];
    snprintf(name, sizeof name, "%d.json", getpid());
    while (access(name, F_OK) != 0)
        usleep(1000);
}

int main(int argc, char **argv)
{
    const char *scene = argc > 1 ? argv[1] : "";
    alarm(PATIENCE_SECONDS);
    if (strcmp(scene, "set-variables") == 0) {
        setenv("RT_TIMING_OUTPUT", "%p.json", 1);
        setenv("RT_TIMING_INTERVAL", "5ms", 1);
    }
    if (strcmp(scene, "first-probe") == 0) {
        lock_heap();
        rt_timing_add(RT_TIMING_JIT_PARSE, 1, 1, 1);
        unlock_heap();
    } else {
        rt_timing_add(rt_timing_timer("parent"), 1, 1, 1);
    }
    await_own_report();

    if (strcmp(scene, "fork-in-handler") == 0) {
        signal(SIGUSR2, fork_in_handler);
        lock_heap();
        raise(SIGUSR2);
        unlock_heap();
    } else {
        pthread_atfork(lock_heap, unlock_heap, unlock_heap);
        child = fork();
    }
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        rt_timing_add(rt_timing_timer("child"), 1, 1, 1);
        await_own_report();
        return 0;
    }
    int status;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

#else

int main(void)
{
    return NO_GLIBC;
}

#endif
