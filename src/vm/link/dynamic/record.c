/* The toString, hashCode and equals methods of records. */
#include "link/dynamic/site.h"

/* A builder or a sum, and two longs. */
#define RECORD_STACK 5
#define HASH_MULTIPLIER 31

struct record {
    const char *name;
    unsigned count;
    const struct member_ref **components;
};

static bool read_components(struct site *site, struct record *record)
{
    const struct constant *class = site_argument(site, CONSTANT_CLASS);
    if (!class || class->class_ref->name != site->host->name ||
        !site_argument(site, CONSTANT_STRING))
        return false;
    record->name = site->host->name->text;
    record->count = site->bootstrap->argument_count - site->next_argument;
    record->components = ARENA_NEW(&site->scratch, const struct member_ref *, record->count);
    for (unsigned i = 0; i < record->count; i++) {
        const struct constant *getter = site_argument(site, CONSTANT_METHOD_HANDLE);
        if (!getter || getter->first != REF_GET_FIELD)
            return false;
        record->components[i] = site->host->constants[getter->second].member;
    }
    return true;
}

/* Pushes a component of the record in that local variable, and returns its type. */
static const char *emit_component(struct site *site, const struct record *record, unsigned index,
                                  unsigned slot)
{
    const struct member_ref *field = record->components[index];
    writer_load(&site->writer, OBJECT_TYPE, slot);
    if (slot > 0)
        writer_class_op(&site->writer, OP_CHECKCAST, record->name);
    writer_member_op(&site->writer, OP_GETFIELD, CONSTANT_FIELDREF, record->name, field->name->text,
                     field->descriptor->text);
    return field->descriptor->text;
}

static const char *simple_name(const struct class *class)
{
    if (class->inner && class->inner->simple_name)
        return class->inner->simple_name->text;
    const char *slash = strrchr(class->name->text, '/');
    return slash ? slash + 1 : class->name->text;
}

static void append_text(struct site *site, const char *text)
{
    site_append_text(site, text, strlen(text));
}

static void emit_to_string(struct site *site, const struct record *record)
{
    site_new_builder(site);
    append_text(site, site_text(site, "%s[", simple_name(site->host)));
    for (unsigned i = 0; i < record->count; i++) {
        append_text(site,
                    site_text(site, "%s%s=", i ? ", " : "", record->components[i]->name->text));
        site_append(site, emit_component(site, record, i, 0));
    }
    append_text(site, "]");
    site_built_string(site);
    writer_op(&site->writer, OP_ARETURN);
}

static void emit_hash_code(struct site *site, const struct record *record)
{
    writer_op(&site->writer, OP_ICONST_0);
    for (unsigned i = 0; i < record->count; i++) {
        writer_op_with_byte(&site->writer, OP_BIPUSH, HASH_MULTIPLIER);
        writer_op(&site->writer, OP_IMUL);
        const char *type = emit_component(site, record, i, 0);
        if (is_reference_type(type))
            site_call(site, OP_INVOKESTATIC, "java/util/Objects", "hashCode", "(" OBJECT_TYPE ")I");
        else
            site_call(site, OP_INVOKESTATIC, box_class(*type), "hashCode",
                      site_text(site, "(%s)I", type));
        writer_op(&site->writer, OP_IADD);
    }
    writer_op(&site->writer, OP_IRETURN);
}

static void return_false_unless(struct site *site, enum opcode condition)
{
    size_t branch = writer_branch(&site->writer, condition);
    writer_op(&site->writer, OP_ICONST_0);
    writer_op(&site->writer, OP_IRETURN);
    writer_land_branch(&site->writer, branch);
}

static void require_equal(struct site *site, const char *type)
{
    if (is_reference_type(type)) {
        site_call(site, OP_INVOKESTATIC, "java/util/Objects", "equals",
                  "(" OBJECT_TYPE OBJECT_TYPE ")Z");
        return_false_unless(site, OP_IFNE);
    } else if (*type == TYPE_LONG || *type == TYPE_FLOAT || *type == TYPE_DOUBLE) {
        site_call(site, OP_INVOKESTATIC, box_class(*type), "compare",
                  site_text(site, "(%s%s)I", type, type));
        return_false_unless(site, OP_IFEQ);
    } else {
        return_false_unless(site, OP_IF_ICMPEQ);
    }
}

static void emit_equals(struct site *site, const struct record *record)
{
    writer_load(&site->writer, OBJECT_TYPE, 1);
    writer_class_op(&site->writer, OP_INSTANCEOF, record->name);
    return_false_unless(site, OP_IFNE);
    for (unsigned i = 0; i < record->count; i++) {
        emit_component(site, record, i, 0);
        require_equal(site, emit_component(site, record, i, 1));
    }
    writer_op(&site->writer, OP_ICONST_1);
    writer_op(&site->writer, OP_IRETURN);
}

bool write_record_method(struct site *site)
{
    static const struct {
        const char *name;
        const char *after_receiver;
        void (*emit)(struct site *site, const struct record *record);
    } methods[] = {
        {"toString", ")" STRING_TYPE, emit_to_string},
        {"hashCode", ")I", emit_hash_code},
        {"equals", OBJECT_TYPE ")Z", emit_equals},
    };
    struct record record;
    if (!read_components(site, &record))
        return false;
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        const char *descriptor = site_text(site, "(L%s;%s", record.name, methods[i].after_receiver);
        if (symbol_is(site->member->name, methods[i].name) &&
            symbol_is(site->member->descriptor, descriptor)) {
            methods[i].emit(site, &record);
            site_end_method(site, RECORD_STACK);
            return true;
        }
    }
    return false;
}
