/* A class and its members as the VM keeps them. Classes are never moved or unloaded, so compiled
 * code may hold the address of anything here.
 *
 * Fields that are atomic are filled in later, by any thread, once. The others do not change after
 * the step that sets them: the parser, unless a comment names the linker. */
#ifndef VM_CLASSFILE_CLASS_H
#define VM_CLASSFILE_CLASS_H

#include "classfile/descriptor.h"
#include "classfile/object.h"
#include "util/arena.h"
#include "util/list.h"
#include "util/map.h"

#include <stdatomic.h>

enum access_flag {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SUPER = 0x0020,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_VOLATILE = 0x0040,
    ACC_BRIDGE = 0x0040,
    ACC_TRANSIENT = 0x0080,
    ACC_VARARGS = 0x0080,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT = 0x0800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000
};

/* The class file versions at which a rule changes. */
enum { JAVA_5 = 49, JAVA_6 = 50, JAVA_7 = 51, JAVA_8 = 52, JAVA_16 = 60, JAVA_17 = 61 };

enum constant_tag {
    CONSTANT_UNUSED = 0, /* Entry 0, and the one after a long or a double. */
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELDREF = 9,
    CONSTANT_METHODREF = 10,
    CONSTANT_INTERFACE_METHODREF = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18
};

enum handle_kind {
    REF_GET_FIELD = 1,
    REF_GET_STATIC,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_SPECIAL,
    REF_NEW_INVOKE_SPECIAL,
    REF_INVOKE_INTERFACE
};

/* A field, method, dynamic constant or call site as the constant pool names it. */
struct member_ref {
    struct class_ref *class_ref; /* NULL in a dynamic constant or a call site. */
    const struct symbol *name;
    const struct symbol *descriptor;
    union {
        const struct type *field_type;
        const struct method_type *method_type;
    };
    union {
        _Atomic(struct field *) field;
        _Atomic(struct method *) method;
    };
};

/* The parser has checked that `first` and `second` name entries of the right kinds. */
struct constant {
    uint8_t tag;
    uint16_t first;  /* The entry's first operand in the file: an index, or a handle_kind. */
    uint16_t second; /* Its second operand, if it has one. */
    union {
        int32_t int_value; /* Also the bits of a float. */
        float float_value;
        int64_t long_value; /* Also the bits of a double. */
        double double_value;
        const struct symbol *symbol; /* UTF8, STRING, and METHOD_TYPE (its descriptor). */
        struct class_ref *class_ref; /* CLASS */
        struct member_ref *member;   /* The three REFs, DYNAMIC and INVOKE_DYNAMIC. */
    };
};

struct field {
    struct class *owner;
    const struct symbol *name;
    const struct symbol *descriptor;
    struct type type;
    uint16_t flags;
    uint16_t constant_value; /* The pool index of a static field's ConstantValue, or 0. */
    uint32_t offset;         /* Linker: from the object's start, or from the owner's `statics`. */
};

struct exception_handler {
    uint16_t start; /* The parser has checked that start < end <= code_length. */
    uint16_t end;
    uint16_t handler; /* Below code_length. */
    uint16_t catch_index;
    struct class_ref *catch_type; /* NULL catches all. The linker resolves those that it can. */
};

struct line_number {
    uint16_t start;
    uint16_t line;
};

struct method {
    /* What a call jumps to. The linker sets it, and only the compiler changes it. */
    _Atomic(const void *) entry;
    _Atomic(struct jit_code *) compiled;

    struct class *owner;
    const struct symbol *name;
    const struct symbol *descriptor;
    const struct method_type *type;
    uint16_t flags;
    atomic_bool verified;

    /* Linker: the index in vtable.methods or, if the owner is an interface, in
     * itable_entry.methods. -1 if the method is static, private or a constructor. */
    int32_t dispatch_index;
    _Atomic(native_function *) native; /* See native_find(). */

    uint16_t max_stack;
    uint16_t max_locals;
    uint16_t handler_count;
    uint32_t code_length;
    const uint8_t *code; /* NULL exactly when the method is abstract or native. */
    struct exception_handler *handlers;
    const uint8_t *stack_map; /* The body of the StackMapTable attribute, unchecked, or NULL. */
    uint32_t stack_map_length;
    uint32_t line_count;
    struct line_number *lines;
};

struct bootstrap_method {
    uint16_t handle; /* A pool index, as are the arguments. */
    uint16_t argument_count;
    uint16_t *arguments;
};

/* A class's entry in its own InnerClasses attribute. */
struct inner_class {
    struct class_ref *outer;          /* NULL for a local or anonymous class. */
    const struct symbol *simple_name; /* NULL for an anonymous class. */
    uint16_t flags;
};

struct class_ref_list {
    uint16_t count;
    struct class_ref **refs; /* NULL if the class file has no such list. */
};

enum class_state {
    CLASS_LOADED, /* Parsed; `super` and `interfaces` are loaded too. */
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_FAILED, /* Linked, but its initialiser threw. */
    CLASS_INITIALIZED
};

struct class
{
    _Atomic(uint8_t) state; /* An enum class_state. */
    atomic_bool is_verified;
    bool is_hidden; /* Made by the VM for a call site: no name finds it, no trace shows it. */
    uint16_t flags;
    uint16_t major_version;
    uint16_t minor_version;
    const struct symbol *name;    /* "java/lang/String", "[I" or "int" */
    const struct symbol *package; /* "java/lang"; for an array, that of its elements. */
    struct loader *loader;        /* The defining loader; never NULL. */

    struct class *super; /* NULL for Object and primitives. Object for interfaces and arrays. */
    uint32_t depth;      /* The number of superclasses. */
    uint16_t interface_count;
    struct class **interfaces; /* The direct ones. */

    enum type_kind kind;     /* TYPE_REFERENCE, unless this stands for a primitive type or void. */
    struct class *component; /* Not NULL exactly in an array class. */
    _Atomic(struct class *) array_class;

    uint16_t constant_count;
    uint16_t field_count;
    uint16_t method_count;
    uint16_t bootstrap_count;
    struct constant *constants;
    struct field *fields;
    struct method *methods;
    struct bootstrap_method *bootstraps;
    struct map member_index; /* By name and descriptor; empty in a class with few members. */

    const struct symbol *source_file; /* This and the next two may be NULL. */
    struct inner_class *inner;
    struct class_ref *nest_host_ref;
    struct class_ref_list nest_members;
    struct class_ref_list permitted_subclasses;
    _Atomic(struct class *) nest_host;
    struct class *host; /* Of a hidden class: the class whose call site it serves. */

    /* Linker. An interface has a vtable too, for its list of superinterfaces. */
    struct vtable *vtable;
    uint8_t *statics; /* Outside the heap; the references come first. */
    uint32_t static_reference_count;

    struct thread *initializer;      /* The thread that runs <clinit>, while one does. */
    _Atomic(struct object *) mirror; /* The java.lang.Class, once class_mirror() has made it. */
    struct arena arena;              /* Holds what the parser and the linker made. */
};

static inline bool class_is_interface(const struct class *class)
{
    return class->flags & ACC_INTERFACE;
}

static inline bool class_is_array(const struct class *class)
{
    return class->component != NULL;
}

static inline bool class_is_primitive(const struct class *class)
{
    return class->kind != TYPE_REFERENCE;
}

static inline bool class_is_linked(const struct class *class)
{
    return class->state >= CLASS_LINKED;
}

static inline bool class_is_initialized(const struct class *class)
{
    return class->state == CLASS_INITIALIZED;
}

/* The same run-time package: name and loader. */
static inline bool class_same_package(const struct class *a, const struct class *b)
{
    return a->package == b->package && a->loader == b->loader;
}

/* The pool entry, or NULL if the index is out of range or the entry has another tag. */
static inline struct constant *class_constant(const struct class *class, uint32_t index,
                                              enum constant_tag tag)
{
    bool fits = index < class->constant_count && class->constants[index].tag == tag;
    return fits ? &class->constants[index] : NULL;
}

static inline void *field_static_address(const struct field *field)
{
    return field->owner->statics + field->offset;
}

/* A member that the class itself declares, or NULL. */
struct field *class_declared_field(const struct class *class, const struct symbol *name,
                                   const struct symbol *descriptor);
struct method *class_declared_method(const struct class *class, const struct symbol *name,
                                     const struct symbol *descriptor);

/* Whether `class` is `ancestor` or extends it. Neither needs to be linked. */
bool class_is_subclass(const struct class *class, const struct class *ancestor);

/* The rule of checkcast, arrays and interfaces included. Neither class needs to be linked. It never
 * loads, throws or allocates in the Java heap. */
bool class_is_subtype(const struct class *class, const struct class *target);

/* Fills an empty list with the class's superinterfaces, direct or not, each once, nearest first.
 * Those of its superclasses are among them only if `inherited` is set. */
void class_list_interfaces(const struct class *class, bool inherited, struct list *interfaces);

/* A class with nothing in it. Only one that was never recorded may be freed. */
struct class *class_new(struct loader *loader);
void class_set_name(struct class *class, const struct symbol *name);
void class_free(struct class *class);

/* The source line of a bytecode offset, or -1. */
int method_line(const struct method *method, uint32_t offset);

/* Names for messages, cut short if need be. They are values, so that one can be used within an
 * expression: printf("%s", class_display_name(class).text). */
struct display_name {
    char text[512];
};

/* "java.lang.String" or "[Ljava.lang.String;" */
struct display_name display_name_of(const char *internal_name);
struct display_name class_display_name(const struct class *class);

/* "int java.lang.String.indexOf(int, int)" */
struct display_name signature_display_name(const struct symbol *class_name,
                                           const struct symbol *name,
                                           const struct symbol *descriptor);
struct display_name method_display_name(const struct method *method);

#endif
