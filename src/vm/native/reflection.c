/* The natives of rtvm.internal.Reflection. Its Java callers have checked every index and type. */
#include "gc/alloc.h"
#include "link/linker.h"
#include "link/resolve.h"
#include "load/loader.h"
#include "native/tables.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/mirror.h"
#include "runtime/strings.h"

/* The parameters of invoke() and accessField(). */
enum { OWNER, INDEX, RECEIVER, BITS, REFERENCES, WRITE };

static struct method *method_at(union value owner, union value index)
{
    return &mirror_class(owner.ref)->methods[index.i];
}

static struct field *field_at(union value owner, union value index)
{
    return &mirror_class(owner.ref)->fields[index.i];
}

NATIVE(member_count)
{
    const struct class *owner = mirror_class(args[0].ref);
    return INT_VALUE(args[1].i ? owner->method_count : owner->field_count);
}

NATIVE(member_name)
{
    const struct symbol *name =
        args[1].i ? method_at(args[0], args[2])->name : field_at(args[0], args[2])->name;
    return REF_VALUE(string_from_utf8(thread, name->text));
}

NATIVE(member_flags)
{
    return INT_VALUE(args[1].i ? method_at(args[0], args[2])->flags
                               : field_at(args[0], args[2])->flags);
}

NATIVE(parameter_count)
{
    return INT_VALUE(method_at(args[0], args[1])->type->parameter_count);
}

static union value type_mirror(struct thread *thread, const struct type *type)
{
    struct class *class =
        type->class_ref ? resolve_class(thread, type->class_ref) : class_primitive(type->kind);
    return REF_VALUE(class ? class_mirror(thread, class) : NULL);
}

NATIVE(method_type)
{
    const struct method_type *type = method_at(args[0], args[1])->type;
    return type_mirror(thread, args[2].i < 0 ? &type->result : &type->parameters[args[2].i]);
}

NATIVE(field_type)
{
    return type_mirror(thread, &field_at(args[0], args[1])->type);
}

NATIVE(initialize)
{
    class_initialize(thread, mirror_class(args[0].ref));
    return VOID_VALUE;
}

/* Where a value of this kind travels. An element of either array has the layout of the union. */
static union value *carrier(const union value *args, enum type_kind kind, int position)
{
    return &ARRAY_ELEMENTS(args[kind == TYPE_REFERENCE ? REFERENCES : BITS].array,
                           union value)[position];
}

NATIVE(invoke)
{
    struct method *method = method_at(args[OWNER], args[INDEX]);
    const struct method_type *type = method->type;
    bool is_constructor = symbol_is(method->name, "<init>");
    struct object *receiver =
        is_constructor ? object_new(thread, method->owner) : args[RECEIVER].ref;
    if (exception_pending(thread))
        return VOID_VALUE;
    PROTECT(thread, receiver);

    union value arguments[MAX_PARAMETER_SLOTS + 1];
    int count = 0;
    if (!(method->flags & ACC_STATIC)) {
        arguments[count++].ref = receiver;
        method = method_select(object_vtable(receiver), method);
    }
    for (int i = 0; i < type->parameter_count; i++)
        arguments[count++] = *carrier(args, type->parameters[i].kind, i);

    union value result = call_method(thread, method, arguments);
    if (is_constructor)
        carrier(args, TYPE_REFERENCE, 0)->ref = receiver;
    else if (!exception_pending(thread))
        *carrier(args, type->result.kind, 0) = result;
    return VOID_VALUE;
}

NATIVE(access_field)
{
    const struct field *field = field_at(args[OWNER], args[INDEX]);
    void *place = field->flags & ACC_STATIC ? field_static_address(field)
                                            : (char *)args[RECEIVER].ref + field->offset;
    union value *value = carrier(args, field->type.kind, 0);
    if (args[WRITE].i)
        memcpy(place, value, type_size(field->type.kind));
    else
        memcpy(value, place, type_size(field->type.kind));
    return VOID_VALUE;
}

#define REFLECTION "rtvm/internal/Reflection"
#define CLASS "Ljava/lang/Class;"
#define ACCESS CLASS "ILjava/lang/Object;[J[Ljava/lang/Object;"

const struct native reflection_natives[] = {
    {REFLECTION, "memberCount", "(" CLASS "Z)I", member_count},
    {REFLECTION, "memberName", "(" CLASS "ZI)" STRING, member_name},
    {REFLECTION, "memberFlags", "(" CLASS "ZI)I", member_flags},
    {REFLECTION, "parameterCount", "(" CLASS "I)I", parameter_count},
    {REFLECTION, "methodType", "(" CLASS "II)" CLASS, method_type},
    {REFLECTION, "fieldType", "(" CLASS "I)" CLASS, field_type},
    {REFLECTION, "initialize", "(" CLASS ")V", initialize},
    {REFLECTION, "invoke", "(" ACCESS ")V", invoke},
    {REFLECTION, "accessField", "(" ACCESS "Z)V", access_field},
    {0},
};
