/* The command line. */
#ifndef VM_RUNTIME_OPTIONS_H
#define VM_RUNTIME_OPTIONS_H

#include "util/list.h"

#include <stdbool.h>

#define INITIALIZATION_FAILED "Error occurred during initialization of VM\n"

enum launch_action { LAUNCH_RUN, LAUNCH_VERSION, LAUNCH_HELP };

struct options {
    enum launch_action action;
    const char *class_path;          /* After parsing, never NULL. With -jar it is the jar. */
    const char *boot_class_path;     /* NULL for our own class library. */
    const char *boot_class_path_end; /* -Xbootclasspath/a: */
    const char *main_class;          /* NULL with -jar. */
    char **arguments;                /* The program's own. */
    int argument_count;
    struct list properties; /* The text after each -D: "key=value" or "key". */
    struct list assertions; /* Each -ea and -da, as it was written. */

    size_t max_heap;
    size_t initial_heap;
    size_t stack_size;

    bool is_max_heap_default;
    bool is_jar;
    bool uses_stdout; /* For the help or the version, when it was asked for with two dashes. */
    bool show_version;
    bool skip_verification;   /* -Xverify:none */
    bool verbose_class;       /* -verbose:class */
    bool verbose_gc;          /* -verbose:gc */
    bool print_compilation;   /* -XX:+PrintCompilation */
    bool compile_all;         /* -XX:+CompileAll */
    bool collect_always;      /* -XX:+CollectAtEveryAllocation */
    bool print_times;         /* -XX:+PrintRuntimeTimes */
    const char *times_format; /* -XX:RuntimeTimesFormat=, or NULL */
    const char *times_file;   /* -XX:RuntimeTimesFile=, or NULL */
};

/* Set before the VM starts, and never changed. All zeroes is good for a test that needs no heap. */
extern struct options vm_options;

/* Returns NULL, or the launcher's whole error message for the caller to free. */
char *options_parse(struct options *options, int argc, char **argv);

/* Whether -ea and -da leave assertions on in a class, whose name has dots. */
bool options_assertions_on(const struct options *options, const char *class_name, bool is_boot);

void options_free(struct options *options);

extern const char options_usage[];

#endif
