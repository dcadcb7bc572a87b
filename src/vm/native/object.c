/* The natives that work on any object or array. */
#include "gc/alloc.h"
#include "native/tables.h"
#include "runtime/exception.h"
#include "runtime/mirror.h"
#include "runtime/monitor.h"
#include "runtime/strings.h"

static const char store_error[] = "java/lang/ArrayStoreException";
static const char index_error[] = "java/lang/ArrayIndexOutOfBoundsException";

static union value get_class(struct thread *thread, union value *args)
{
    return REF_VALUE(class_mirror(thread, object_class(args[0].ref)));
}

static union value identity_hash(struct thread *thread, union value *args)
{
    (void)thread;
    return INT_VALUE(args[0].ref ? object_identity_hash(args[0].ref) : 0);
}

static union value shallow_copy(struct thread *thread, union value *args)
{
    return REF_VALUE(object_clone(thread, args[0].ref));
}

static union value intern(struct thread *thread, union value *args)
{
    return REF_VALUE(string_intern(thread, args[0].ref));
}

static union value new_array(struct thread *thread, union value *args)
{
    return REF_VALUE(array_new_of(thread, mirror_class(args[0].ref), args[1].i));
}

static union value array_length(struct thread *thread, union value *args)
{
    (void)thread;
    return INT_VALUE(args[0].array->length);
}

/* One side of System.arraycopy. */
struct slice {
    const char *role;
    struct array *array;
    int32_t start;
};

static const struct class *element_of(struct slice slice)
{
    return object_vtable(&slice.array->header)->component;
}

static const char *element_word(struct slice slice)
{
    const struct class *element = element_of(slice);
    return class_is_primitive(element) ? element->name->text : "object array";
}

static bool check_is_array(struct thread *thread, struct slice slice)
{
    return element_of(slice) ||
           throw_error(thread, store_error, "arraycopy: %s type %s is not an array", slice.role,
                       class_display_name(object_class(&slice.array->header)).text);
}

static bool check_types(struct thread *thread, struct slice from, struct slice to)
{
    if (!from.array || !to.array)
        return throw_null_pointer(thread);
    if (!check_is_array(thread, from) || !check_is_array(thread, to))
        return false;
    return element_of(from)->kind == element_of(to)->kind ||
           throw_error(thread, store_error, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                       element_word(from), element_word(to));
}

static bool check_start(struct thread *thread, struct slice slice)
{
    return slice.start >= 0 ||
           throw_error(thread, index_error, "arraycopy: %s index %d out of bounds for %s[%d]",
                       slice.role, slice.start, element_word(slice), slice.array->length);
}

static bool check_end(struct thread *thread, struct slice slice, int32_t length)
{
    uint32_t end = (uint32_t)slice.start + (uint32_t)length;
    return end <= (uint32_t)slice.array->length ||
           throw_error(thread, index_error, "arraycopy: last %s index %u out of bounds for %s[%d]",
                       slice.role, end, element_word(slice), slice.array->length);
}

static bool check_ranges(struct thread *thread, struct slice from, struct slice to, int32_t length)
{
    if (!check_start(thread, from) || !check_start(thread, to))
        return false;
    if (length < 0)
        return throw_error(thread, index_error, "arraycopy: length %d is negative", length);
    return check_end(thread, from, length) && check_end(thread, to, length);
}

/* The two arrays are of different classes, so they cannot overlap. */
static bool copy_checking_each(struct thread *thread, struct slice from, struct slice to,
                               int32_t length)
{
    for (int32_t i = 0; i < length; i++) {
        struct object *element = ARRAY_ELEMENTS(from.array, struct object *)[from.start + i];
        if (element && !class_is_subtype(object_class(element), element_of(to)))
            return throw_error(thread, store_error,
                               "arraycopy: element type mismatch: can not cast one of the elements "
                               "of %s[] to the type of the destination array, %s",
                               class_display_name(element_of(from)).text,
                               class_display_name(element_of(to)).text);
        ARRAY_ELEMENTS(to.array, struct object *)[to.start + i] = element;
    }
    return true;
}

static union value array_copy(struct thread *thread, union value *args)
{
    struct slice from = {"source", args[0].array, args[1].i};
    struct slice to = {"destination", args[2].array, args[3].i};
    int32_t length = args[4].i;
    if (!check_types(thread, from, to) || !check_ranges(thread, from, to, length))
        return VOID_VALUE;
    size_t size = object_vtable(&from.array->header)->element_size;
    if (element_of(from) == element_of(to) || class_is_subtype(element_of(from), element_of(to)))
        memmove(to.array->data + to.start * size, from.array->data + from.start * size,
                length * size);
    else
        copy_checking_each(thread, from, to, length);
    return VOID_VALUE;
}

const struct native object_natives[] = {
    {"java/lang/Object", "getClass", "()Ljava/lang/Class;", get_class},
    {"java/lang/Object", "hashCode", "()I", identity_hash},
    {"java/lang/Object", "clone0", "()Ljava/lang/Object;", shallow_copy},
    {"java/lang/String", "intern", "()Ljava/lang/String;", intern},
    {"java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I", identity_hash},
    {"java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", array_copy},
    {"java/lang/reflect/Array", "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", new_array},
    {"java/lang/reflect/Array", "length", "(Ljava/lang/Object;)I", array_length},
    {0},
};
