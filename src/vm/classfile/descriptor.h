/* Field and method descriptors (JVMS 4.3), parsed. */
#ifndef VM_CLASSFILE_DESCRIPTOR_H
#define VM_CLASSFILE_DESCRIPTOR_H

#include "util/symbol.h"

#define MAX_ARRAY_DIMENSIONS 255
#define MAX_PARAMETER_SLOTS 255

/* Each kind is its letter in a descriptor. Arrays are references too. */
enum type_kind {
    TYPE_BOOLEAN = 'Z',
    TYPE_BYTE = 'B',
    TYPE_CHAR = 'C',
    TYPE_SHORT = 'S',
    TYPE_INT = 'I',
    TYPE_LONG = 'J',
    TYPE_FLOAT = 'F',
    TYPE_DOUBLE = 'D',
    TYPE_REFERENCE = 'L',
    TYPE_VOID = 'V'
};

/* A class as another class names it, in its constant pool or in a descriptor. A class has one of
 * these for each name. resolve_class() fills it in. */
struct class_ref {
    const struct symbol *name; /* "java/lang/String" or "[Ljava/lang/String;" */
    struct class *referrer;
    _Atomic(struct class *) resolved;
};

struct type {
    enum type_kind kind;
    struct class_ref *class_ref; /* NULL unless it is a reference. */
};

/* Neither count includes a receiver. */
struct method_type {
    uint16_t parameter_count;
    uint16_t parameter_slots; /* A long or a double takes two. */
    struct type result;
    struct type parameters[];
};

/* The local variables or operand stack entries that a value takes. */
static inline unsigned type_slots(enum type_kind kind)
{
    if (kind == TYPE_VOID)
        return 0;
    return kind == TYPE_LONG || kind == TYPE_DOUBLE ? 2 : 1;
}

/* The bytes that a value takes in a field or an array. */
static inline unsigned type_size(enum type_kind kind)
{
    switch (kind) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE:
        return 1;
    case TYPE_CHAR:
    case TYPE_SHORT:
        return 2;
    case TYPE_INT:
    case TYPE_FLOAT:
        return 4;
    default:
        return 8;
    }
}

/* Returns the end of the field descriptor that `text` starts with, or NULL if there is none. */
const char *descriptor_skip_field(const char *text);

/* "int" for TYPE_INT; NULL for a reference or a letter that is no kind. */
const char *type_keyword(enum type_kind kind);

#endif
