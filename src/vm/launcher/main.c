/* rtvm, a compile-only Java virtual machine whose phases are the rows of the timing table.
 *
 * Java's main thread needs a stack of its own size, so the process's first thread only starts it,
 * and then waits for a signal to end the program. */
#include "launcher/launcher.h"

#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SIGNAL_STATUS_BASE 128
#define C_HEAP_STEP (32 << 20)

static void print_version(FILE *file)
{
    fprintf(file, "rtvm version \"%s\"\n", RTVM_VERSION);
    fprintf(file, "Compile-only x86-64 VM for class files up to version %d, built %s probes\n",
            NEWEST_CLASS_VERSION, VM_HAS_PROBES ? "with" : "without");
}

/* Beside the program in a build tree, then relative to it in an installed tree that may have been
 * moved, and last where `make install` put it. */
static char *find_class_library(void)
{
    static const char *const places[] = {"src/vm/classlib/classes", "../share/rt-timing/classes"};
    static char path[PATH_MAX + 64];
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    for (size_t i = 0; slash && i < COUNT_OF(places); i++) {
        memcpy(slash + 1, places[i], strlen(places[i]) + 1);
        if (access(path, X_OK) == 0)
            return path;
    }
    return CLASSLIB_INSTALL_DIR;
}

/* All later threads inherit the mask. A signal that the parent has us ignore stays ignored. */
static sigset_t block_ending_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, numbers[i]);
    }
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

static int await_signal(const sigset_t *signals)
{
    int number = 0;
    while (sigwait(signals, &number) != 0)
        continue;
    /* A second one ends the process at once, should a shutdown hook hang. */
    pthread_sigmask(SIG_UNBLOCK, signals, NULL);
    launcher_exit_on_signal(SIGNAL_STATUS_BASE + number);
    raise(number);
    return SIGNAL_STATUS_BASE + number;
}

static int fail(char *message)
{
    fprintf(stderr, "%s\n", message);
    free(message);
    return EXIT_FAILURE;
}

static int run(const struct options *options)
{
    sigset_t signals = block_ending_signals();
    signal(SIGPIPE, SIG_IGN);
    /* Or else glibc grows a thread's heap by a system call for each page. */
    mallopt(M_TOP_PAD, C_HEAP_STEP);
    char *error = launch(options, find_class_library());
    return error ? fail(error) : await_signal(&signals);
}

int main(int argc, char **argv)
{
    static struct options options;
    char *error = options_parse(&options, argc, argv);
    if (error)
        return fail(error);
    FILE *out = options.uses_stdout ? stdout : stderr;
    if (options.action == LAUNCH_VERSION || options.show_version)
        print_version(out);
    if (options.action == LAUNCH_HELP)
        fputs(options_usage, out);
    return options.action == LAUNCH_RUN ? run(&options) : EXIT_SUCCESS;
}
