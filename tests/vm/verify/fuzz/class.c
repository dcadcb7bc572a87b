/* Parses, links and verifies the input, and compiles each method that passes. The classes that it
 * refers to come from the path in FUZZ_BOOT_PATH. */
#include "target.h"

#include "archive/archive.h"
#include "jit/jit.h"
#include "link/linker.h"
#include "load/loader.h"
#include "load/parse.h"
#include "native/tables.h"
#include "runtime/exception.h"
#include "runtime/settings.h"
#include "verify/verify.h"

#include <stdio.h>
#include <stdlib.h>

static struct {
    size_t parsed, refused_methods, compiled_methods;
} counts;

static void print_counts(void)
{
    printf("%zu classes parsed, %zu methods refused, %zu compiled\n", counts.parsed,
           counts.refused_methods, counts.compiled_methods);
}

static struct thread *start_vm(void)
{
    const char *path = getenv("FUZZ_BOOT_PATH");
    if (!path || !jit_init(&(struct jit_options){.verify = true}))
        vm_fatal("cannot start: is FUZZ_BOOT_PATH set?");
    vm_settings.natives = native_tables;
    boot_loader_set_path(class_path_open(path), NULL);
    struct thread *thread = thread_attach();
    if (!class_load_boot(thread, "java/lang/Object"))
        vm_fatal("there is no java.lang.Object in %s", path);
    atexit(print_counts);
    return thread;
}

static void expect_refusal(struct thread *thread)
{
    if (!exception_pending(thread)) {
        fputs("a refusal without an exception\n", stderr);
        abort();
    }
    exception_clear(thread);
}

static void compile(struct thread *thread, struct method *method)
{
    if (!verify_method(thread, method)) {
        expect_refusal(thread);
        counts.refused_methods++;
        return;
    }
    if (!jit_compile(thread, method)) {
        fprintf(stderr, "verified code did not compile: %s\n", exception_message(thread));
        abort();
    }
    counts.compiled_methods++;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct thread *thread;
    if (!thread)
        thread = start_vm();

    struct class *class = class_parse(thread, &boot_loader, NULL, bytes, size);
    if (class) {
        class_register(class);
        counts.parsed++;
    }
    if (!class || !class_link(thread, class)) {
        expect_refusal(thread);
        return 0;
    }
    for (unsigned i = 0; i < class->method_count; i++) {
        if (class->methods[i].code)
            compile(thread, &class->methods[i]);
    }
    return 0;
}
