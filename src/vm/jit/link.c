#include "jit/link.h"

#include "link/linker.h"
#include "link/resolve.h"
#include "load/loader.h"
#include "runtime/exception.h"
#include "runtime/mirror.h"
#include "runtime/strings.h"

static uintptr_t keep(struct link *link, const void *value)
{
    if (value)
        link->value = (uintptr_t)value;
    return (uintptr_t)value;
}

static uintptr_t keep_once_initialized(struct thread *thread, struct link *link,
                                       struct class *class, const void *value)
{
    if (!class_initialize(thread, class))
        return 0;
    return class_is_initialized(class) ? keep(link, value) : (uintptr_t)value;
}

static uintptr_t link_field(struct thread *thread, struct link *link)
{
    struct field *field = resolve_field(thread, link->user, link->index, link->opcode);
    if (!field)
        return 0;
    link->is_volatile = field->flags & ACC_VOLATILE;
    if (field->flags & ACC_STATIC)
        return keep_once_initialized(thread, link, field->owner, field_static_address(field));
    link->value = field->offset;
    return field->offset;
}

static uintptr_t link_method(struct thread *thread, struct link *link)
{
    struct class *referrer = link->user->owner;
    if (link->opcode == OP_INVOKEDYNAMIC)
        return keep(link, resolve_call_site(thread, referrer, link->index));

    struct method *method = resolve_method(thread, referrer, link->index, link->opcode);
    if (!method)
        return 0;
    if (link->opcode == OP_INVOKESTATIC)
        return keep_once_initialized(thread, link, method->owner, method);
    if (link->opcode != OP_INVOKESPECIAL && method_dispatch(method) != DISPATCH_DIRECT) {
        link->is_dispatched = true;
        link->table_offset = link_table_offset(method);
        link->interface = class_is_interface(method->owner) ? method->owner : NULL;
    }
    return keep(link, method);
}

static uintptr_t link_class(struct thread *thread, struct link *link)
{
    struct class_ref *ref = link->user->owner->constants[link->index].class_ref;
    if (link->opcode == OP_NEW) {
        struct class *class = resolve_new(thread, ref);
        return class ? keep_once_initialized(thread, link, class, class) : 0;
    }
    struct class *class = resolve_class(thread, ref);
    if (class && link->opcode == OP_ANEWARRAY)
        class = class_array_of(thread, class);
    return keep(link, class);
}

static uintptr_t link_mirror(struct thread *thread, struct link *link, struct class *class)
{
    return class && class_mirror(thread, class) ? keep(link, (void *)&class->mirror) : 0;
}

static uintptr_t link_constant(struct thread *thread, struct link *link)
{
    const struct constant *constant = &link->user->owner->constants[link->index];
    if (constant->tag == CONSTANT_STRING)
        return keep(link, string_literal(thread, constant->symbol));
    if (constant->tag == CONSTANT_CLASS)
        return link_mirror(thread, link, resolve_class(thread, constant->class_ref));
    return throw_error(thread, "java/lang/BootstrapMethodError",
                       "rtvm has no method handles, method types or dynamic constants, and %s "
                       "loads one",
                       method_display_name(link->user).text);
}

uintptr_t link_resolve(struct thread *thread, struct link *link)
{
    switch (link->kind) {
    case LINK_FIELD:
        return link_field(thread, link);
    case LINK_METHOD:
        return link_method(thread, link);
    case LINK_CLASS:
        return link_class(thread, link);
    case LINK_CONSTANT:
        return link_constant(thread, link);
    case LINK_MIRROR:
        return link_mirror(thread, link, link->user->owner);
    default:
        return keep_once_initialized(thread, link, link->class, link->class);
    }
}
