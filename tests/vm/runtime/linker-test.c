#include "fixture.h"

#include "link/linker.h"
#include "link/resolve.h"
#include "load/loader.h"

#include <stdio.h>

#define INTERFACE (ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT)
#define NO_METHOD 0xffff

/* A class or an interface that may declare `void m()`. `interfaces` holds a letter for each. */
static struct class *make(const char *name, uint16_t flags, const char *super,
                          const char *interfaces, uint16_t method_flags)
{
    struct class_writer writer = {.name = name, .super = super};
    for (; *interfaces; interfaces++)
        writer_add_interface(&writer, (char[]){*interfaces, '\0'});
    if (method_flags != NO_METHOD)
        add_method(&writer, method_flags, "m");
    return define(&writer, flags);
}

/* Whose `m` runs when that of `declarer` is called on an instance of `receiver`. */
static const char *callee(const struct class *receiver, const struct class *declarer)
{
    const struct method *method = method_select(receiver->vtable, &declarer->methods[0]);
    return method->native ? "an error" : method->owner->name->text;
}

START_TEST(a_package_private_method_is_overridden_only_from_its_package)
{
    struct class *a = make("p/A", ACC_PUBLIC, NULL, "", 0);
    struct class *b = make("q/B", ACC_PUBLIC, "p/A", "", ACC_PUBLIC);
    struct class *c = make("p/C", ACC_PUBLIC, "q/B", "", ACC_PUBLIC);
    struct class *d = make("q/D", ACC_PUBLIC, "p/C", "", ACC_PUBLIC);
    ck_assert_str_eq(callee(b, a), "p/A");
    ck_assert_str_eq(callee(c, a), "p/C");
    ck_assert_str_eq(callee(c, b), "p/C");
    ck_assert_str_eq(callee(d, a), "q/D");
}
END_TEST

START_TEST(the_most_specific_default_method_is_selected)
{
    struct class *i = make("I", INTERFACE, NULL, "", ACC_PUBLIC);
    make("J", INTERFACE, NULL, "I", ACC_PUBLIC);
    make("K", INTERFACE, NULL, "I", ACC_PUBLIC);
    make("L", INTERFACE, NULL, "J", ACC_PUBLIC | ACC_ABSTRACT);
    make("U", INTERFACE, NULL, "", ACC_PUBLIC | ACC_ABSTRACT);
    make("Base", 0, NULL, "", ACC_PUBLIC);

    ck_assert_str_eq(callee(make("Plain", 0, NULL, "UI", NO_METHOD), i), "I");
    ck_assert_str_eq(callee(make("Refined", 0, "Plain", "J", NO_METHOD), i), "J");
    ck_assert_str_eq(callee(make("Repeats", 0, "Refined", "I", NO_METHOD), i), "J");
    ck_assert_str_eq(callee(make("Abstract", 0, NULL, "IL", NO_METHOD), i), "L");
    ck_assert_str_eq(callee(make("Torn", 0, "Refined", "K", NO_METHOD), i), "an error");
    ck_assert_str_eq(callee(make("Mended", 0, "Torn", "", ACC_PUBLIC), i), "Mended");
    ck_assert_str_eq(callee(make("ClassWins", 0, "Base", "JK", NO_METHOD), i), "Base");
    ck_assert_str_eq(callee(make("Private", 0, NULL, "I", ACC_PRIVATE), i), "I");
    ck_assert_str_eq(callee(make("NotPublic", 0, NULL, "I", ACC_PROTECTED), i), "an error");
}
END_TEST

START_TEST(fields_are_aligned_and_packed)
{
    static const char *const types[] = {"B", "J", "[I", "S", "Z", "I", "LFields;"};
    struct class_writer writer = {.name = "Fields"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        writer_add_field(&writer, 0, "instance", types[i]);
        writer_add_field(&writer, ACC_STATIC, "shared", types[i]);
    }
    const struct class *class = define(&writer, 0);

    uint64_t bytes_taken[2] = {0};
    for (unsigned i = 0; i < class->field_count; i++) {
        const struct field *field = &class->fields[i];
        unsigned size = type_size(field->type.kind);
        ck_assert_uint_eq(field->offset % size, 0);
        bytes_taken[i % 2] |= ((UINT64_C(1) << size) - 1) << field->offset;
    }
    ck_assert_uint_eq(bytes_taken[0], UINT64_C(0xffffffff) << sizeof(struct object));
    ck_assert_uint_eq(bytes_taken[1], UINT64_C(0xffffffff));
    ck_assert_uint_eq(class->vtable->instance_size, sizeof(struct object) + 32);
    ck_assert_uint_eq(class->vtable->reference_count, 2);
    ck_assert_uint_eq(class->static_reference_count, 2);
}
END_TEST

START_TEST(subclass_tests_hold_beyond_the_display)
{
    struct class *chain[3 * DISPLAY_LENGTH];
    for (size_t i = 0; i < COUNT_OF(chain); i++) {
        char name[16];
        snprintf(name, sizeof name, "C%zu", i);
        chain[i] = make(name, 0, i ? chain[i - 1]->name->text : NULL, "", NO_METHOD);
    }
    const struct class *fork = make("Fork", 0, "C11", "", NO_METHOD);
    for (size_t i = 0; i < COUNT_OF(chain); i++) {
        ck_assert(class_is_subtype(fork, chain[i]) == (i <= 11));
        for (size_t k = 0; k < COUNT_OF(chain); k++)
            ck_assert(class_is_subtype(chain[i], chain[k]) == (i >= k));
    }
}
END_TEST

static bool is_subtype(const char *name, const char *target)
{
    return class_is_subtype(class_load_boot(thread, name), class_load_boot(thread, target));
}

START_TEST(arrays_are_covariant_in_references_only)
{
    ck_assert(is_subtype("[[Ljava/lang/String;", "[[Ljava/lang/Comparable;"));
    ck_assert(is_subtype("[Ljava/lang/Runnable;", "[Ljava/lang/Object;"));
    ck_assert(is_subtype("[[I", "[Ljava/lang/Cloneable;"));
    ck_assert(is_subtype("[I", "java/io/Serializable"));
    ck_assert(!is_subtype("[I", "[Ljava/lang/Object;"));
    ck_assert(!is_subtype("[I", "[J"));
    ck_assert(!is_subtype("java/lang/Object", "[I"));
}
END_TEST

START_TEST(only_a_finalize_with_a_body_makes_a_finalizer)
{
    struct class_writer with_body = {.name = "Watched"};
    add_method(&with_body, ACC_PROTECTED, "finalize");
    ck_assert(define(&with_body, 0)->vtable->has_finalizer);
    ck_assert(make("Heir", 0, "Watched", "", NO_METHOD)->vtable->has_finalizer);

    struct class_writer emptied = {.name = "Emptied", .super = "Watched"};
    writer_op(&emptied, OP_RETURN);
    writer_end_method(&emptied, ACC_PROTECTED, "finalize", "()V", 0, 1);
    ck_assert(!define(&emptied, 0)->vtable->has_finalizer);
}
END_TEST

START_TEST(a_name_is_defined_once)
{
    struct class *first = make("Once", 0, NULL, "", NO_METHOD);
    ck_assert_ptr_null(try_define(&(struct class_writer){.name = "Once"}, 0));
    expect_error("java/lang/LinkageError");
    ck_assert_ptr_eq(class_load_boot(thread, "Once"), first);
}
END_TEST

START_TEST(loading_with_no_stack_left_fails_cleanly)
{
    uintptr_t real_end = thread->stack_end;
    thread->stack_end = (uintptr_t)__builtin_frame_address(0);
    ck_assert_ptr_null(class_load_boot(thread, "java/util/ArrayList"));
    ck_assert(!exception_is(thread, "java/lang/LinkageError"));
    expect_error("java/lang/StackOverflowError");
    thread->stack_end = real_end;
    ck_assert_ptr_nonnull(class_load_boot(thread, "java/util/ArrayList"));
}
END_TEST

void add_linker_tests(Suite *suite)
{
    TCase *group = add_vm_case(suite, "linker");
    tcase_add_test(group, a_package_private_method_is_overridden_only_from_its_package);
    tcase_add_test(group, the_most_specific_default_method_is_selected);
    tcase_add_test(group, fields_are_aligned_and_packed);
    tcase_add_test(group, subclass_tests_hold_beyond_the_display);
    tcase_add_test(group, arrays_are_covariant_in_references_only);
    tcase_add_test(group, only_a_finalize_with_a_body_makes_a_finalizer);
    tcase_add_test(group, loading_with_no_stack_left_fails_cleanly);
    tcase_add_test(group, a_name_is_defined_once);
}
