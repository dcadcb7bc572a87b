/* Writes the small class files that the VM makes for itself. Emit a method's code, then end it. */
#ifndef VM_CLASSFILE_WRITER_H
#define VM_CLASSFILE_WRITER_H

#include "classfile/class.h"
#include "classfile/opcodes.h"

struct byte_buffer {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
};

/* A list in the class file: its items, and how many they are. */
struct section {
    struct byte_buffer items;
    size_t count;
};

/* All zeroes, with a name, is an empty subclass of Object. */
struct class_writer {
    const char *name;
    const char *super;
    bool is_too_large;
    struct section constants, interfaces, fields, methods;
    struct byte_buffer code;
};

void writer_add_interface(struct class_writer *writer, const char *name);
void writer_add_field(struct class_writer *writer, uint16_t flags, const char *name,
                      const char *descriptor);
void writer_end_method(struct class_writer *writer, uint16_t flags, const char *name,
                       const char *descriptor, unsigned max_stack, unsigned max_locals);

/* Frees the writer's memory and returns the file, whose bytes the caller frees. They are NULL if
 * the class is too large for the format. */
struct byte_buffer writer_finish(struct class_writer *writer, uint16_t flags);

void writer_op(struct class_writer *writer, enum opcode opcode);
void writer_op_with_byte(struct class_writer *writer, enum opcode opcode, uint8_t operand);
void writer_class_op(struct class_writer *writer, enum opcode opcode, const char *class_name);
void writer_string(struct class_writer *writer, const char *text, size_t length);

/* Loads a number or a string from another class's pool. */
void writer_constant(struct class_writer *writer, const struct constant *constant);

/* A field access or a call. `tag` is that of the reference. */
void writer_member_op(struct class_writer *writer, enum opcode opcode, enum constant_tag tag,
                      const char *class_name, const char *name, const char *descriptor);

/* These take a descriptor, of which the first letter is enough. */
void writer_load(struct class_writer *writer, const char *type, unsigned slot);
void writer_return(struct class_writer *writer, const char *type);

/* Emits a branch forwards. Its result, given to writer_land_branch(), makes it go to the next
 * instruction. */
size_t writer_branch(struct class_writer *writer, enum opcode opcode);
void writer_land_branch(struct class_writer *writer, size_t branch);

#endif
