/* Loads a plugin that uses the library, and unloads it while a thread that used it lives on. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_barrier_t barrier;
static void (*work)(void);

static void *use_plugin(void *unused)
{
    work();
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

int main(int argc, char **argv)
{
    pthread_barrier_init(&barrier, NULL, 2);
    for (int round = 0; round < 3 && argc == 2; round++) {
        void *plugin = dlopen(argv[1], RTLD_NOW);
        if (!plugin)
            return puts(dlerror());
        *(void **)&work = dlsym(plugin, "plugin_work");
        pthread_t thread;
        pthread_create(&thread, NULL, use_plugin, NULL);
        pthread_barrier_wait(&barrier);
        dlclose(plugin);
        pthread_barrier_wait(&barrier);
        pthread_join(thread, NULL);
    }
    int status = 1;
    if (fork() == 0)
        _exit(0);
    wait(&status);
    return status != 0;
}
