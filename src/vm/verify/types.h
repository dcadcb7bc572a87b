/* The verification types of JVMS 4.10.1.2, each in one word, so that equal types are equal words.
 * A class or an array is the address of its name; any other type is an odd number. */
#ifndef VM_VERIFY_TYPES_H
#define VM_VERIFY_TYPES_H

#include "classfile/class.h"

struct verifier;

typedef uintptr_t vtype;

enum {
    VT_TOP = 0,
    VT_INT = 1,
    VT_FLOAT = 3,
    VT_LONG = 5,
    VT_DOUBLE = 7,
    VT_HALF = 9, /* The second slot of a long or a double. */
    VT_NULL = 11,
    VT_UNINITIALIZED_THIS = 13,
    VT_UNINITIALIZED = 15, /* With the offset of its `new`. */
    VT_RETURN_ADDRESS = 17 /* With the offset of its subroutine. */
};

/* The names that the rules mention. */
struct known_names {
    vtype object, string, class, throwable, cloneable, serializable, method_type, method_handle;
    const struct symbol *init;
};

const struct known_names *verify_known_names(void);

static inline vtype vtype_named(const struct symbol *name)
{
    return (vtype)name;
}

static inline bool vtype_has_name(vtype type)
{
    return type != VT_TOP && !(type & 1);
}

static inline const struct symbol *vtype_name(vtype type)
{
    return (const struct symbol *)type;
}

/* These three are for the two kinds that carry an offset. */
static inline vtype vtype_at(vtype kind, uint32_t offset)
{
    return kind | (vtype)offset << 8;
}

static inline bool vtype_is(vtype type, vtype kind)
{
    return (type & 0xff) == kind;
}

static inline uint32_t vtype_offset(vtype type)
{
    return (uint32_t)(type >> 8);
}

static inline bool vtype_is_wide(vtype type)
{
    return type == VT_LONG || type == VT_DOUBLE;
}

static inline bool vtype_is_array(vtype type)
{
    return vtype_has_name(type) && vtype_name(type)->text[0] == '[';
}

/* Initialised or not. */
static inline bool vtype_is_reference(vtype type)
{
    return vtype_has_name(type) || type == VT_NULL || type == VT_UNINITIALIZED_THIS ||
           vtype_is(type, VT_UNINITIALIZED);
}

/* The type of a value of a primitive kind on the stack. */
vtype vtype_of_kind(enum type_kind kind);
vtype vtype_of(const struct type *type);

unsigned vtype_dimensions(vtype type);

/* The component of an array of references; VT_TOP for any other type. */
vtype vtype_component(vtype array);
vtype vtype_array_of(vtype component);

/* These three may load classes. If that fails, so has the verifier. */
struct class *vtype_load(struct verifier *v, vtype type);
bool vtype_is_assignable(struct verifier *v, vtype from, vtype to);
vtype vtype_merge(struct verifier *v, vtype a, vtype b);

struct display_name vtype_display(vtype type);

#endif
