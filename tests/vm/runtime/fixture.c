#include "fixture.h"

#include "archive/archive.h"
#include "link/linker.h"
#include "load/loader.h"

#include <stdlib.h>

struct thread *thread;

static void start_vm(void)
{
    const char *build = getenv("RT_BUILD_DIR");
    char *library = vm_format("%s/src/vm/classlib/classes", build ? build : ".");
    boot_loader_set_path(class_path_open(library), NULL);
    free(library);
    thread = thread_attach();
    ck_assert(jit_init(&(struct jit_options){.verify = true}));
}

TCase *add_vm_case(Suite *suite, const char *name)
{
    TCase *group = add_case(suite, name);
    tcase_add_checked_fixture(group, start_vm, NULL);
    return group;
}

void add_method(struct class_writer *writer, uint16_t flags, const char *name)
{
    if (!(flags & ACC_ABSTRACT)) {
        writer_op(writer, OP_NOP);
        writer_op(writer, OP_RETURN);
    }
    writer_end_method(writer, flags, name, "()V", 0, 1);
}

struct class *try_define(struct class_writer *writer, uint16_t flags)
{
    struct byte_buffer file = writer_finish(writer, flags);
    struct class *class = class_define(thread, &boot_loader, NULL, file.bytes, file.size, "test");
    free(file.bytes);
    return class && class_link(thread, class) ? class : NULL;
}

struct class *define(struct class_writer *writer, uint16_t flags)
{
    struct class *class = try_define(writer, flags);
    if (!class)
        ck_abort_msg("%s: %s", exception_class_name(thread), exception_message(thread));
    return class;
}

void expect_error(const char *class_name)
{
    ck_assert(exception_pending(thread));
    ck_assert_str_eq(exception_class_name(thread), class_name);
    exception_clear(thread);
}

uint32_t random_below(uint32_t bound)
{
    static uint64_t state = 2026;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(state >> 33) % bound;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("runtime");
    add_options_tests(suite);
    add_parser_tests(suite);
    add_linker_tests(suite);
    add_heap_tests(suite);
    return suite;
}
