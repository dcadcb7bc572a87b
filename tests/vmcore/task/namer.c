/* namer PLUGIN [REPLACEMENT]: prints the names of the functions that a plug-in lists, after moving
 * another file over the plug-in's if one is given. It prints them once the plug-in is unloaded.
 * They are looked up by a thread that has a small stack and has been cancelled. */
#include <rt-timing.h>

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>

enum { MAX_FUNCTIONS = 8, SMALL_STACK = 16 << 10 };

static rt_timing_function functions[MAX_FUNCTIONS];
static int count;
static pthread_mutex_t start = PTHREAD_MUTEX_INITIALIZER;

static void *look_up(void *listed)
{
    pthread_mutex_lock(&start);
    pthread_mutex_unlock(&start);
    for (rt_timing_function *next = listed; count < MAX_FUNCTIONS && *next; next++) {
        functions[count++] = *next;
        rt_timing_function_name(*next);
    }
    return listed;
}

static int look_up_on_a_thread(void *listed)
{
    pthread_attr_t small;
    pthread_t thread;
    void *result;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small,
                              PTHREAD_STACK_MIN > SMALL_STACK ? PTHREAD_STACK_MIN : SMALL_STACK);
    pthread_mutex_lock(&start);
    if (pthread_create(&thread, &small, look_up, listed) != 0)
        return -1;
    pthread_cancel(thread);
    pthread_mutex_unlock(&start);
    pthread_join(thread, &result);
    return result == listed ? 0 : -1;
}

int main(int argc, char **argv)
{
    void *plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
    void *listed = plugin ? dlsym(plugin, "functions") : NULL;
    if (!listed || (argc > 2 && rename(argv[2], argv[1]) != 0) || look_up_on_a_thread(listed) != 0)
        return 1;
    dlclose(plugin);
    for (int i = 0; i < count; i++)
        puts(rt_timing_function_name(functions[i]));
    return 0;
}
