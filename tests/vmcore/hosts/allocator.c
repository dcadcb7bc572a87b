/* A host with an allocator of its own, which probes under its lock. Its first probe is one of
 * those. Arguments: "keys" uses up the cheap thread keys first; "setenv" sets the variables itself;
 * a path is a library to load, of which the last gives the probes. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Alignas(16) char heap[64 << 20];
static size_t used;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool is_probing, is_timed;
static void (*push)(int), (*pop)(int);

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
void *malloc(size_t size)
{
    if (is_probing)
        _exit(write(STDERR_FILENO, "a probe allocated\n", 18) < 0 ? 2 : 1);
    pthread_mutex_lock(&lock);
    is_probing = is_timed;
    if (is_probing)
        push(0);
    size_t *block = (size_t *)(heap + used + 16);
    block[-1] = size;
    used += (size + 31) / 16 * 16;
    if (is_probing)
        pop(0);
    is_probing = false;
    pthread_mutex_unlock(&lock);
    return used < sizeof heap ? block : NULL;
}

void free(void *memory)
{
    (void)memory;
}

void *calloc(size_t count, size_t size)
{
    /* Through a pointer, or the compiler would make this a call of calloc. */
    static void *(*volatile allocate)(size_t) = malloc;
    return allocate(count * size);
}

void *realloc(void *old, size_t size)
{
    void *memory = malloc(size);
    size_t old_size = old ? ((size_t *)old)[-1] : 0;
    return memory && old ? memcpy(memory, old, old_size < size ? old_size : size) : memory;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void *allocate_twice(void *unused)
{
    static void *(*volatile allocate)(size_t) = malloc;
    is_timed = true;
    allocate(1);
    allocate(1);
    is_timed = false;
    return unused;
}

int main(int argc, char **argv)
{
    void *library = RTLD_DEFAULT;
    for (int i = 1; i < argc; i++) {
        pthread_key_t key;
        for (int made = 0; strcmp(argv[i], "keys") == 0 && made < 40; made++)
            pthread_key_create(&key, NULL);
        if (strcmp(argv[i], "setenv") == 0)
            setenv("RT_TIMING_INTERVAL", "1ms", 1);
        if (argv[i][0] == '/')
            library = dlopen(argv[i], RTLD_NOW);
    }
    *(void **)&push = dlsym(library, "rt_timing_push");
    *(void **)&pop = dlsym(library, "rt_timing_pop");
    if (!push)
        return puts("the library did not load");
    allocate_twice(NULL);
    for (int i = 0; i < 10; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, allocate_twice, NULL);
        pthread_join(thread, NULL);
    }
    int (*timer)(const char *);
    *(void **)&timer = dlsym(library, "rt_timing_timer");
    timer("not a probe");
    while (getenv("RT_TIMING_INTERVAL") && access(getenv("RT_TIMING_OUTPUT"), F_OK) != 0)
        usleep(1000);
    return 0;
}
