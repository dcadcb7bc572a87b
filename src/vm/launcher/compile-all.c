/* -XX:+CompileAll: takes every class of the class path as far as machine code, and runs nothing.
 * Each failure is a line on stderr, and the counts go to stdout. */
#include "launcher/compile-all.h"

#include "archive/archive.h"
#include "jit/jit.h"
#include "link/linker.h"
#include "load/loader.h"
#include "runtime/exception.h"
#include "runtime/settings.h"
#include "util/list.h"

#include <stdio.h>
#include <stdlib.h>

struct cause {
    char *text;
    size_t count;
};

struct tally {
    struct thread *thread;
    size_t classes;
    size_t methods;
    size_t bytecode_size;
    size_t failures;
    struct map cause_index;
    struct list causes;
};

static void count_failure(struct tally *tally, const char *text)
{
    void **slot = map_slot(&tally->cause_index, symbol_of(text), NULL);
    if (!*slot) {
        struct cause *cause = vm_calloc(1, sizeof *cause);
        cause->text = vm_format("%s", text);
        list_add(&tally->causes, *slot = cause);
    }
    ((struct cause *)*slot)->count++;
    tally->failures++;
}

static void fail_to_read(struct tally *tally, const char *message)
{
    fprintf(stderr, "CompileAll: %s\n", message);
    count_failure(tally, "unreadable class path item");
}

/* Each absent class is a cause of its own, since those are what a user can add to the path. */
static void fail_with_exception(struct tally *tally, const char *step, const char *subject)
{
    const char *message = exception_message(tally->thread);
    struct display_name error = display_name_of(exception_class_name(tally->thread));
    fprintf(stderr, "CompileAll: cannot %s %s: %s: %s\n", step, subject, error.text, message);

    bool is_absence =
        !strcmp(error.text, "java.lang.NoClassDefFoundError") && !strchr(message, ' ');
    char *cause = is_absence ? vm_format("%s: %s", error.text, message) : NULL;
    count_failure(tally, cause ? cause : error.text);
    free(cause);
    exception_clear(tally->thread);
}

static void compile_methods(struct tally *tally, struct class *class)
{
    for (unsigned i = 0; i < class->method_count; i++) {
        struct method *method = &class->methods[i];
        if (!method->code)
            continue;
        tally->methods++;
        tally->bytecode_size += method->code_length;
        if (!jit_compile(tally->thread, method))
            fail_with_exception(tally, "compile", method_display_name(method).text);
    }
}

static bool compile_class(const char *name, void *context)
{
    struct tally *tally = context;
    tally->classes++;
    struct class *class = class_load_boot(tally->thread, name);
    if (class && class_link(tally->thread, class))
        compile_methods(tally, class);
    else
        fail_with_exception(tally, class ? "link" : "load", display_name_of(name).text);
    return true;
}

static int compare_causes(const void *left, const void *right)
{
    const struct cause *a = *(void *const *)left;
    const struct cause *b = *(void *const *)right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return strcmp(a->text, b->text);
}

static void print_counts(struct tally *tally)
{
    printf("%zu classes, %zu methods, %zu failures\n", tally->classes, tally->methods,
           tally->failures);
    if (tally->failures > 0)
        qsort(tally->causes.items, tally->causes.count, sizeof(void *), compare_causes);
    for (size_t i = 0; i < tally->causes.count; i++) {
        struct cause *cause = tally->causes.items[i];
        printf("%8zu %s\n", cause->count, cause->text);
        free(cause->text);
        free(cause);
    }
    list_free(&tally->causes);
    map_free(&tally->cause_index);
}

int compile_all(struct thread *thread)
{
    struct tally tally = {.thread = thread};
    for (size_t i = 0; class_path_problem(app_class_path, i); i++)
        fail_to_read(&tally, class_path_problem(app_class_path, i));
    struct archive_error error;
    if (class_path_each_class(app_class_path, compile_class, &tally, &error) != ARCHIVE_OK)
        fail_to_read(&tally, error.message);

    /* A mistyped path must not pass for one on which nothing failed. */
    if (tally.classes == 0 && tally.failures == 0) {
        fprintf(stderr, "CompileAll: there is no class in %s\n", vm_settings.class_path);
        count_failure(&tally, "empty class path");
    }
    printf("%zu bytes of bytecode, %zu bytes of machine code\n", tally.bytecode_size,
           jit_code_bytes());
    print_counts(&tally);
    return tally.failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
