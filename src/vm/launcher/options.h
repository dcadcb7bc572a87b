/* The command line. */
#ifndef VM_LAUNCHER_OPTIONS_H
#define VM_LAUNCHER_OPTIONS_H

#include "runtime/settings.h"
#include "timing/timing.h"

#define INITIALIZATION_FAILED "Error occurred during initialization of VM\n"

enum launch_action { LAUNCH_RUN, LAUNCH_VERSION, LAUNCH_HELP };

struct options {
    enum launch_action action;
    struct settings vm; /* After parsing, its class path is never NULL. */
    struct report_request report;

    const char *boot_class_path;     /* NULL for our own class library. */
    const char *boot_class_path_end; /* -Xbootclasspath/a: */
    const char *main_class;          /* NULL with -jar. */
    char **arguments;                /* The program's own. */
    int argument_count;

    size_t max_heap;
    size_t initial_heap;

    bool is_max_heap_default;
    bool is_jar;
    bool uses_stdout; /* For the help or the version, when it was asked for with two dashes. */
    bool show_version;
    bool print_compilation; /* -XX:+PrintCompilation */
    bool compile_all;       /* -XX:+CompileAll */
    bool collect_always;    /* -XX:+CollectAtEveryAllocation */
};

/* Returns NULL, or the launcher's whole error message for the caller to free. */
char *options_parse(struct options *options, int argc, char **argv);

void options_free(struct options *options);

extern const char options_usage[];

#endif
