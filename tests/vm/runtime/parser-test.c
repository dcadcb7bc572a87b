#include "fixture.h"

#include "load/loader.h"
#include "load/parse.h"
#include "runtime/settings.h"

#include <stdlib.h>

static struct byte_buffer sample_file(const char *field_descriptor, const char *method_descriptor)
{
    struct class_writer writer = {.name = "p/Sample"};
    writer_add_interface(&writer, "java/lang/Runnable");
    writer_add_field(&writer, ACC_PRIVATE, "field", field_descriptor);
    writer_constant(&writer, &(struct constant){.tag = CONSTANT_LONG, .long_value = INT64_MIN + 5});
    writer_member_op(&writer, OP_GETSTATIC, CONSTANT_FIELDREF, "q/Other", "other", "Lq/Other;");
    writer_op(&writer, OP_ARETURN);
    writer_end_method(&writer, ACC_PUBLIC, "method", method_descriptor, 3, 300);
    return writer_finish(&writer, ACC_PUBLIC);
}

/* From a copy of exactly that size, so that a sanitizer sees any read past the end. */
static struct class *parse(struct byte_buffer file, size_t size)
{
    uint8_t *bytes = memcpy(vm_calloc(size, 1), file.bytes, size);
    struct class *class = class_parse(thread, &boot_loader, NULL, bytes, size);
    free(bytes);
    return class;
}

static bool accepts(const char *field_descriptor, const char *method_descriptor)
{
    struct byte_buffer file = sample_file(field_descriptor, method_descriptor);
    struct class *class = parse(file, file.size);
    free(file.bytes);
    if (class)
        class_free(class);
    else
        expect_error("java/lang/ClassFormatError");
    return class != NULL;
}

START_TEST(reads_members_and_descriptors)
{
    struct byte_buffer file = sample_file("[[I", "(J[[ILq/Other;Z)Lp/Sample;");
    struct class *class = parse(file, file.size);
    ck_assert_str_eq(class->package->text, "p");
    ck_assert_str_eq(class->interfaces[0]->name->text, "java/lang/Runnable");

    const struct method *method = &class->methods[0];
    const struct method_type *type = method->type;
    ck_assert_int_eq(type->parameter_count, 4);
    ck_assert_int_eq(type->parameter_slots, 5);
    ck_assert_int_eq(type->parameters[3].kind, TYPE_BOOLEAN);
    ck_assert_ptr_eq(type->parameters[1].class_ref, class->fields[0].type.class_ref);
    ck_assert_ptr_eq(type->result.class_ref->resolved, class);
    ck_assert_int_eq(class->constants[method->code[2]].long_value, INT64_MIN + 5);
    ck_assert_ptr_eq(class->constants[method->code[5]].member->class_ref,
                     type->parameters[2].class_ref);
    ck_assert_str_eq(method_display_name(method).text,
                     "p.Sample p.Sample.method(long, int[][], q.Other, boolean)");
    class_free(class);
    free(file.bytes);
}
END_TEST

START_TEST(every_truncation_is_named_as_one)
{
    struct byte_buffer file = sample_file("I", "()Ljava/lang/Object;");
    for (size_t size = 0; size < file.size; size++) {
        ck_assert_ptr_null(parse(file, size));
        ck_assert_str_eq(exception_message(thread), "Truncated class file");
        expect_error("java/lang/ClassFormatError");
    }
    free(file.bytes);
}
END_TEST

/* The parser must be safe by itself, so the second round goes without the format checks. */
START_TEST(every_damaged_byte_gives_a_class_or_a_linkage_error)
{
    vm_settings.skip_verification = _i == 1;
    struct byte_buffer file = sample_file("[Lq/Other;", "(D)Ljava/lang/Object;");
    size_t refused = 0;
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        file.bytes[bit / 8] ^= 1 << bit % 8;
        struct class *class = parse(file, file.size);
        file.bytes[bit / 8] ^= 1 << bit % 8;
        ck_assert(class ? !exception_pending(thread)
                        : exception_is(thread, "java/lang/LinkageError"));
        refused += !class;
        exception_clear(thread);
        if (class)
            class_free(class);
    }
    ck_assert_uint_gt(refused, file.size);
    free(file.bytes);
}
END_TEST

START_TEST(refuses_bad_descriptors)
{
    static const char *const fields[] = {"",   "V",    "[V",    "[",  "L;",
                                         "La", "La/;", "La.b;", "II", "()V"};
    static const char *const methods[] = {"", "I", "(", "()", "(V)V", "()VV", "(I", "()[V", "(L)V"};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        ck_assert_msg(!accepts(fields[i], "()V"), "took %s", fields[i]);
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        ck_assert_msg(!accepts("I", methods[i]), "took %s", methods[i]);
    ck_assert(accepts("La)b;", "(La)b;)La(b;"));
}
END_TEST

static bool accepts_repeated(const char *before, char letter, size_t count, const char *after)
{
    char run[300] = {0};
    char *text = vm_format("%s%s%s", before, (char *)memset(run, letter, count), after);
    bool is_accepted = *text == '(' ? accepts("I", text) : accepts(text, "()V");
    free(text);
    return is_accepted;
}

START_TEST(keeps_the_limits_of_the_specification)
{
    ck_assert(accepts_repeated("", '[', 255, "I"));
    ck_assert(!accepts_repeated("", '[', 256, "I"));
    ck_assert(accepts_repeated("(", 'J', 127, ")V"));
    ck_assert(!accepts_repeated("(I", 'J', 127, ")V"));
}
END_TEST

void add_parser_tests(Suite *suite)
{
    TCase *group = add_vm_case(suite, "parser");
    tcase_add_test(group, reads_members_and_descriptors);
    tcase_add_test(group, every_truncation_is_named_as_one);
    tcase_add_loop_test(group, every_damaged_byte_gives_a_class_or_a_linkage_error, 0, 2);
    tcase_add_test(group, refuses_bad_descriptors);
    tcase_add_test(group, keeps_the_limits_of_the_specification);
}
