#include "verify/types.h"

#include "load/loader.h"
#include "verify/verifier.h"

#include <stdio.h>
#include <stdlib.h>

static struct known_names known;

static void intern_known_names(void)
{
    known = (struct known_names){
        .object = vtype_named(symbol_of("java/lang/Object")),
        .string = vtype_named(symbol_of("java/lang/String")),
        .class = vtype_named(symbol_of("java/lang/Class")),
        .throwable = vtype_named(symbol_of("java/lang/Throwable")),
        .cloneable = vtype_named(symbol_of("java/lang/Cloneable")),
        .serializable = vtype_named(symbol_of("java/io/Serializable")),
        .method_type = vtype_named(symbol_of("java/lang/invoke/MethodType")),
        .method_handle = vtype_named(symbol_of("java/lang/invoke/MethodHandle")),
        .init = symbol_of("<init>"),
    };
}

const struct known_names *verify_known_names(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, intern_known_names);
    return &known;
}

vtype vtype_of_kind(enum type_kind kind)
{
    switch (kind) {
    case TYPE_LONG:
        return VT_LONG;
    case TYPE_FLOAT:
        return VT_FLOAT;
    case TYPE_DOUBLE:
        return VT_DOUBLE;
    default:
        return VT_INT;
    }
}

vtype vtype_of(const struct type *type)
{
    if (type->kind == TYPE_REFERENCE)
        return vtype_named(type->class_ref->name);
    return vtype_of_kind(type->kind);
}

unsigned vtype_dimensions(vtype type)
{
    return vtype_has_name(type) ? (unsigned)strspn(vtype_name(type)->text, "[") : 0;
}

vtype vtype_component(vtype array)
{
    if (!vtype_is_array(array))
        return VT_TOP;
    const struct symbol *name = vtype_name(array);
    if (name->text[1] == '[')
        return vtype_named(symbol_intern(name->text + 1, name->length - 1));
    if (name->text[1] == 'L')
        return vtype_named(symbol_intern(name->text + 2, name->length - 3));
    return VT_TOP;
}

vtype vtype_array_of(vtype component)
{
    const char *name = vtype_name(component)->text;
    char *text = name[0] == '[' ? vm_format("[%s", name) : vm_format("[L%s;", name);
    vtype array = vtype_named(symbol_of(text));
    free(text);
    return array;
}

struct class *vtype_load(struct verifier *v, vtype type)
{
    if (v->failed)
        return NULL;
    if (type == v->this_type)
        return v->class;
    struct class *class = class_load(v->thread, v->class->loader, vtype_name(type));
    v->failed = class == NULL;
    return class;
}

/* Any object may stand for an interface: invokeinterface checks its receiver when it runs. */
static bool is_class_assignable(struct verifier *v, vtype from, vtype to)
{
    const struct class *target = vtype_load(v, to);
    if (!target || class_is_interface(target))
        return target != NULL;
    const struct class *source = vtype_load(v, from);
    return source && class_is_subclass(source, target);
}

bool vtype_is_assignable(struct verifier *v, vtype from, vtype to)
{
    if (from == to || to == VT_TOP)
        return true;
    if (!vtype_has_name(to) || !vtype_has_name(from))
        return vtype_has_name(to) && from == VT_NULL;
    if (to == known.object)
        return true;
    if (vtype_is_array(to)) {
        vtype source = vtype_component(from);
        vtype target = vtype_component(to);
        return source != VT_TOP && target != VT_TOP && vtype_is_assignable(v, source, target);
    }
    if (vtype_is_array(from))
        return to == known.cloneable || to == known.serializable;
    return is_class_assignable(v, from, to);
}

static vtype common_superclass(struct verifier *v, vtype left, vtype right)
{
    const struct class *a = vtype_load(v, left);
    const struct class *b = vtype_load(v, right);
    while (a && b && a != b) {
        if (a->depth > b->depth)
            a = a->super;
        else
            b = b->super;
    }
    return a && b ? vtype_named(a->name) : known.object;
}

vtype vtype_merge(struct verifier *v, vtype a, vtype b)
{
    if (a == b || (b == VT_NULL && vtype_has_name(a)))
        return a;
    if (a == VT_NULL && vtype_has_name(b))
        return b;
    if (!vtype_has_name(a) || !vtype_has_name(b))
        return VT_TOP;
    if (a == known.object || b == known.object)
        return known.object;
    if (!vtype_is_array(a) && !vtype_is_array(b))
        return common_superclass(v, a, b);

    vtype component = vtype_merge(v, vtype_component(a), vtype_component(b));
    return component == VT_TOP ? known.object : vtype_array_of(component);
}

struct display_name vtype_display(vtype type)
{
    static const char *const words[] = {
        [VT_TOP] = "an unusable value",
        [VT_INT] = "int",
        [VT_FLOAT] = "float",
        [VT_LONG] = "long",
        [VT_DOUBLE] = "double",
        [VT_HALF] = "half of a long or double",
        [VT_NULL] = "null",
        [VT_UNINITIALIZED_THIS] = "uninitialized this",
        [VT_UNINITIALIZED] = "an uninitialized object",
        [VT_RETURN_ADDRESS] = "a return address",
    };
    if (vtype_has_name(type))
        return display_name_of(vtype_name(type)->text);
    struct display_name name;
    snprintf(name.text, sizeof name.text, "%s", words[type & 0xff]);
    return name;
}
