/* What the launcher tells the rest of the VM. */
#ifndef VM_RUNTIME_SETTINGS_H
#define VM_RUNTIME_SETTINGS_H

#include "util/list.h"

#include <stdbool.h>

struct native;

struct settings {
    const char *class_path; /* With -jar it is the jar. */
    struct list properties; /* The text after each -D: "key=value" or "key". */
    struct list assertions; /* Each -ea and -da, as it was written. */
    size_t stack_size;
    bool skip_verification; /* -Xverify:none */
    bool verbose_class;     /* -verbose:class */
    bool verbose_gc;        /* -verbose:gc */

    const struct native *const *natives; /* The tables of native methods, ending with NULL. */
};

/* Set before the VM starts, and never changed. All zeroes is good for a test that runs no Java. */
extern struct settings vm_settings;

/* Whether -ea and -da leave assertions on in a class, whose name has dots. */
bool settings_assertions_on(const struct settings *settings, const char *class_name, bool is_boot);

#endif
