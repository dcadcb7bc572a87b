#include "classfile/writer.h"

#include "util/memory.h"

#include <stdlib.h>

#define CLASS_MAGIC 0xCAFEBABE
#define WRITTEN_VERSION 52

/* The parts of a Code attribute beside the code itself. */
#define CODE_OVERHEAD 12

static void put_bytes(struct byte_buffer *buffer, const void *bytes, size_t count)
{
    if (count == 0)
        return;
    if (buffer->size + count > buffer->capacity) {
        buffer->capacity = 2 * (buffer->size + count) + 256;
        buffer->bytes = vm_realloc(buffer->bytes, buffer->capacity, 1);
    }
    memcpy(buffer->bytes + buffer->size, bytes, count);
    buffer->size += count;
}

static void put_u1(struct byte_buffer *buffer, unsigned value)
{
    put_bytes(buffer, &(uint8_t){value}, 1);
}

static void put_u2(struct byte_buffer *buffer, unsigned value)
{
    put_bytes(buffer, (uint8_t[]){value >> 8, value}, 2);
}

static void put_u4(struct byte_buffer *buffer, uint32_t value)
{
    put_u2(buffer, value >> 16);
    put_u2(buffer, value);
}

/* Starts an entry and returns its index. */
static uint16_t begin_constant(struct class_writer *writer, enum constant_tag tag)
{
    put_u1(&writer->constants.items, tag);
    return (uint16_t)++writer->constants.count;
}

static uint16_t add_text(struct class_writer *writer, const char *text, size_t length)
{
    uint16_t index = begin_constant(writer, CONSTANT_UTF8);
    writer->is_too_large |= length > UINT16_MAX;
    put_u2(&writer->constants.items, length);
    put_bytes(&writer->constants.items, text, length);
    return index;
}

static uint16_t add_name(struct class_writer *writer, const char *name)
{
    return add_text(writer, name, strlen(name));
}

static uint16_t add_single(struct class_writer *writer, enum constant_tag tag, uint16_t operand)
{
    uint16_t index = begin_constant(writer, tag);
    put_u2(&writer->constants.items, operand);
    return index;
}

static uint16_t add_pair(struct class_writer *writer, enum constant_tag tag, uint16_t first,
                         uint16_t second)
{
    uint16_t index = add_single(writer, tag, first);
    put_u2(&writer->constants.items, second);
    return index;
}

static uint16_t add_class(struct class_writer *writer, const char *name)
{
    return add_single(writer, CONSTANT_CLASS, add_name(writer, name));
}

void writer_add_interface(struct class_writer *writer, const char *name)
{
    put_u2(&writer->interfaces.items, add_class(writer, name));
    writer->interfaces.count++;
}

static void put_member(struct class_writer *writer, struct section *section, uint16_t flags,
                       const char *name, const char *descriptor)
{
    put_u2(&section->items, flags);
    put_u2(&section->items, add_name(writer, name));
    put_u2(&section->items, add_name(writer, descriptor));
    section->count++;
}

void writer_add_field(struct class_writer *writer, uint16_t flags, const char *name,
                      const char *descriptor)
{
    put_member(writer, &writer->fields, flags, name, descriptor);
    put_u2(&writer->fields.items, 0);
}

void writer_end_method(struct class_writer *writer, uint16_t flags, const char *name,
                       const char *descriptor, unsigned max_stack, unsigned max_locals)
{
    struct byte_buffer *out = &writer->methods.items;
    put_member(writer, &writer->methods, flags, name, descriptor);
    bool has_code = writer->code.size > 0;
    put_u2(out, has_code);
    if (!has_code)
        return;
    put_u2(out, add_name(writer, "Code"));
    put_u4(out, writer->code.size + CODE_OVERHEAD);
    put_u2(out, max_stack);
    put_u2(out, max_locals);
    put_u4(out, writer->code.size);
    put_bytes(out, writer->code.bytes, writer->code.size);
    put_u2(out, 0); /* No handlers, */
    put_u2(out, 0); /* and no attributes. */
    writer->is_too_large |= writer->code.size > INT16_MAX;
    writer->code.size = 0;
}

static void move_section(struct byte_buffer *file, struct section *section, size_t count)
{
    put_u2(file, count);
    put_bytes(file, section->items.bytes, section->items.size);
    free(section->items.bytes);
}

struct byte_buffer writer_finish(struct class_writer *writer, uint16_t flags)
{
    uint16_t self = add_class(writer, writer->name);
    uint16_t super = add_class(writer, writer->super ? writer->super : "java/lang/Object");
    struct byte_buffer file = {0};
    put_u4(&file, CLASS_MAGIC);
    put_u4(&file, WRITTEN_VERSION);
    move_section(&file, &writer->constants, writer->constants.count + 1);
    put_u2(&file, flags);
    put_u2(&file, self);
    put_u2(&file, super);
    move_section(&file, &writer->interfaces, writer->interfaces.count);
    move_section(&file, &writer->fields, writer->fields.count);
    move_section(&file, &writer->methods, writer->methods.count);
    put_u2(&file, 0);
    free(writer->code.bytes);
    if (!writer->is_too_large && writer->constants.count < UINT16_MAX)
        return file;
    free(file.bytes);
    return (struct byte_buffer){0};
}

void writer_op(struct class_writer *writer, enum opcode opcode)
{
    put_u1(&writer->code, opcode);
}

void writer_op_with_byte(struct class_writer *writer, enum opcode opcode, uint8_t operand)
{
    writer_op(writer, opcode);
    put_u1(&writer->code, operand);
}

static void emit_op_with_index(struct class_writer *writer, enum opcode opcode, uint16_t index)
{
    writer_op(writer, opcode);
    put_u2(&writer->code, index);
}

void writer_class_op(struct class_writer *writer, enum opcode opcode, const char *class_name)
{
    emit_op_with_index(writer, opcode, add_class(writer, class_name));
}

void writer_string(struct class_writer *writer, const char *text, size_t length)
{
    uint16_t index = add_single(writer, CONSTANT_STRING, add_text(writer, text, length));
    emit_op_with_index(writer, OP_LDC_W, index);
}

void writer_constant(struct class_writer *writer, const struct constant *constant)
{
    if (constant->tag == CONSTANT_STRING) {
        writer_string(writer, constant->symbol->text, constant->symbol->length);
        return;
    }
    bool is_wide = constant->tag == CONSTANT_LONG || constant->tag == CONSTANT_DOUBLE;
    uint16_t index = begin_constant(writer, constant->tag);
    if (is_wide) {
        put_u4(&writer->constants.items, (uint64_t)constant->long_value >> 32);
        writer->constants.count++;
    }
    put_u4(&writer->constants.items, is_wide ? constant->long_value : constant->int_value);
    emit_op_with_index(writer, is_wide ? OP_LDC2_W : OP_LDC_W, index);
}

static unsigned argument_slots(const char *descriptor)
{
    unsigned slots = 0;
    for (const char *at = descriptor + 1; *at != ')'; at = descriptor_skip_field(at))
        slots += type_slots((enum type_kind)at[0]);
    return slots;
}

void writer_member_op(struct class_writer *writer, enum opcode opcode, enum constant_tag tag,
                      const char *class_name, const char *name, const char *descriptor)
{
    uint16_t class = add_class(writer, class_name);
    uint16_t name_index = add_name(writer, name);
    uint16_t pair =
        add_pair(writer, CONSTANT_NAME_AND_TYPE, name_index, add_name(writer, descriptor));
    emit_op_with_index(writer, opcode, add_pair(writer, tag, class, pair));
    if (opcode == OP_INVOKEINTERFACE) {
        put_u1(&writer->code, 1 + argument_slots(descriptor));
        put_u1(&writer->code, 0);
    }
}

/* Loads and returns each come in a row of five, for int, long, float, double and references. */
static enum opcode typed_opcode(enum opcode for_int, const char *type)
{
    static const char others[] = "JFDL";
    const char *found = strchr(others, *type == '[' ? TYPE_REFERENCE : *type);
    return found ? for_int + 1 + (found - others) : for_int;
}

void writer_load(struct class_writer *writer, const char *type, unsigned slot)
{
    writer_op_with_byte(writer, typed_opcode(OP_ILOAD, type), slot);
}

void writer_return(struct class_writer *writer, const char *type)
{
    writer_op(writer, *type == TYPE_VOID ? OP_RETURN : typed_opcode(OP_IRETURN, type));
}

size_t writer_branch(struct class_writer *writer, enum opcode opcode)
{
    size_t branch = writer->code.size;
    emit_op_with_index(writer, opcode, 0);
    return branch;
}

void writer_land_branch(struct class_writer *writer, size_t branch)
{
    size_t distance = writer->code.size - branch;
    writer->code.bytes[branch + 1] = distance >> 8;
    writer->code.bytes[branch + 2] = distance;
}
