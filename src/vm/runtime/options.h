/* The command line. */
#ifndef VM_RUNTIME_OPTIONS_H
#define VM_RUNTIME_OPTIONS_H

#include "util/list.h"

#include <stdbool.h>

enum launch_action { LAUNCH_RUN, LAUNCH_COMPILE_ALL, LAUNCH_VERSION, LAUNCH_HELP };

struct options {
    enum launch_action action;
    const char *class_path;      /* After parsing, never NULL. With -jar it is the jar. */
    const char *boot_class_path; /* NULL for our own class library. */
    const char *main_class;      /* NULL with -jar. */
    char **arguments;            /* The program's own. */
    int argument_count;
    struct list properties; /* The text after each -D: "key=value" or "key". */
    struct list assertions; /* Each -ea and -da, as it was written. */

    size_t max_heap;
    size_t initial_heap;
    size_t stack_size;

    bool is_jar;
    bool show_version;
    bool skip_verification;   /* -Xverify:none */
    bool verbose_class;       /* -verbose:class */
    bool verbose_gc;          /* -verbose:gc */
    bool print_compilation;   /* -XX:+PrintCompilation */
    bool collect_always;      /* -XX:+CollectAtEveryAllocation */
    bool print_times;         /* -XX:+PrintRuntimeTimes */
    const char *times_format; /* -XX:RuntimeTimesFormat=, or NULL */
    const char *times_file;   /* -XX:RuntimeTimesFile=, or NULL */
};

/* Set before the VM starts, and never changed. All zeroes is good for a test that needs no heap. */
extern struct options vm_options;

/* Returns NULL, or the launcher's whole error message for the caller to free. */
char *options_parse(struct options *options, int argc, char **argv);
void options_free(struct options *options);

extern const char options_usage[];

#endif
