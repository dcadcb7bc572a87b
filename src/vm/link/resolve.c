#include "link/resolve.h"

#include "link/access.h"
#include "link/linker.h"
#include "link/linking.h"
#include "load/cache.h"
#include "runtime/exception.h"

#define FIRST_VERSION_WITH_STRICT_FINALS 53

static const char incompatible_change[] = "java/lang/IncompatibleClassChangeError";
static const char illegal_access[] = "java/lang/IllegalAccessError";

struct class *resolve_class(struct thread *thread, struct class_ref *ref)
{
    struct class *class = ref->resolved;
    if (class)
        return class;
    class = class_load(thread, ref->referrer->loader, ref->name);
    if (!class)
        return NULL;
    if (!may_access_class(ref->referrer, class)) {
        throw_error(thread, illegal_access, "failed to access class %s from class %s",
                    class_display_name(class).text, class_display_name(ref->referrer).text);
        return NULL;
    }
    ref->resolved = class;
    return class;
}

static struct class *resolve_linked(struct thread *thread, struct class_ref *ref)
{
    struct class *class = resolve_class(thread, ref);
    return class && class_link(thread, class) ? class : NULL;
}

struct class *resolve_new(struct thread *thread, struct class_ref *ref)
{
    struct class *class = resolve_linked(thread, ref);
    if (!class || !(class->flags & (ACC_ABSTRACT | ACC_INTERFACE)))
        return class;
    throw_error(thread, "java/lang/InstantiationError", "%s", class_display_name(class).text);
    return NULL;
}

static const char *visibility(uint16_t flags)
{
    if (flags & ACC_PRIVATE)
        return "private ";
    return flags & ACC_PROTECTED ? "protected " : "";
}

static struct field *find_interface_field(const struct class *class, const struct member_ref *ref)
{
    struct list interfaces = {0};
    class_list_interfaces(class, false, &interfaces);
    struct field *field = NULL;
    for (size_t i = 0; i < interfaces.count && !field; i++)
        field = class_declared_field(interfaces.items[i], ref->name, ref->descriptor);
    list_free(&interfaces);
    return field;
}

static struct field *find_field(const struct class *class, const struct member_ref *ref)
{
    struct field *field = NULL;
    for (; class && !field; class = class->super) {
        field = class_declared_field(class, ref->name, ref->descriptor);
        if (!field)
            field = find_interface_field(class, ref);
    }
    return field;
}

static bool bind_field(struct thread *thread, struct class *user, struct member_ref *ref)
{
    const struct class *named = resolve_linked(thread, ref->class_ref);
    if (!named)
        return false;
    struct field *field = find_field(named, ref);
    if (!field)
        return throw_error(thread, "java/lang/NoSuchFieldError", "%s", ref->name->text);
    if (!may_access_member(thread, user, named, field->owner, field->flags))
        return !exception_pending(thread) &&
               throw_error(thread, illegal_access, "class %s tried to access %sfield %s.%s",
                           class_display_name(user).text, visibility(field->flags),
                           class_display_name(field->owner).text, field->name->text);
    if (!cache_constrain_type(thread, &field->type, user->loader, field->owner->loader))
        return false;
    ref->field = field;
    return true;
}

static bool may_write_final(const struct method *user, const struct field *field)
{
    return user->owner == field->owner &&
           (user->owner->major_version < FIRST_VERSION_WITH_STRICT_FINALS ||
            symbol_is(user->name, field->flags & ACC_STATIC ? "<clinit>" : "<init>"));
}

static bool check_field_use(struct thread *thread, const struct method *user,
                            const struct field *field, enum opcode opcode)
{
    bool wants_static = opcode == OP_GETSTATIC || opcode == OP_PUTSTATIC;
    const char *kind = wants_static ? "static" : "non-static";
    if (wants_static != !!(field->flags & ACC_STATIC))
        return throw_error(thread, incompatible_change, "Expected %s field %s.%s", kind,
                           class_display_name(field->owner).text, field->name->text);
    bool writes = opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD;
    if (writes && (field->flags & ACC_FINAL) && !may_write_final(user, field))
        return throw_error(thread, illegal_access,
                           "Update to %s final field %s.%s attempted from '%s'", kind,
                           class_display_name(field->owner).text, field->name->text,
                           method_display_name(user).text);
    return true;
}

struct field *resolve_field(struct thread *thread, const struct method *user, uint16_t index,
                            enum opcode opcode)
{
    struct member_ref *ref = user->owner->constants[index].member;
    if (!ref->field && !bind_field(thread, user->owner, ref))
        return NULL;
    return check_field_use(thread, user, ref->field, opcode) ? ref->field : NULL;
}

static struct method *find_interface_method(const struct class *class, const struct symbol *name,
                                            const struct symbol *descriptor)
{
    struct list interfaces = {0};
    bool is_ambiguous;
    class_list_interfaces(class, true, &interfaces);
    struct method *method = most_specific_method(&interfaces, name, descriptor, &is_ambiguous);
    list_free(&interfaces);
    return method;
}

struct method *class_find_method(const struct class *class, const struct symbol *name,
                                 const struct symbol *descriptor)
{
    struct method *method = class_declared_method(class, name, descriptor);
    if (method || name->text[0] == '<')
        return method;
    for (const struct class *super = class->super; super; super = super->super) {
        method = class_declared_method(super, name, descriptor);
        /* Of Object's methods, an interface has only the public instance ones. */
        if (method && (!class_is_interface(class) ||
                       (method->flags & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC))
            return method;
    }
    return find_interface_method(class, name, descriptor);
}

static bool check_method_access(struct thread *thread, struct class *user,
                                const struct class *named, const struct method *method)
{
    bool is_array_clone = class_is_array(named) && symbol_is(method->name, "clone");
    if (is_array_clone || may_access_member(thread, user, named, method->owner, method->flags))
        return true;
    return !exception_pending(thread) &&
           throw_error(thread, illegal_access, "class %s tried to access %smethod '%s'",
                       class_display_name(user).text, visibility(method->flags),
                       method_display_name(method).text);
}

static bool bind_method(struct thread *thread, struct class *user, const struct constant *constant)
{
    struct member_ref *ref = constant->member;
    const struct class *named = resolve_linked(thread, ref->class_ref);
    if (!named)
        return false;
    bool is_interface = class_is_interface(named);
    if (is_interface != (constant->tag == CONSTANT_INTERFACE_METHODREF))
        return throw_error(thread, incompatible_change, "Found %s %s, but %s was expected",
                           is_interface ? "interface" : "class", class_display_name(named).text,
                           is_interface ? "class" : "interface");
    struct method *method = class_find_method(named, ref->name, ref->descriptor);
    if (!method)
        return throw_error(thread, "java/lang/NoSuchMethodError", "'%s'",
                           signature_display_name(named->name, ref->name, ref->descriptor).text);
    if (!check_method_access(thread, user, named, method) ||
        !cache_constrain_method(thread, method->type, user->loader, method->owner->loader))
        return false;
    ref->method = method;
    return true;
}

/* A call of a superclass's method starts at the direct superclass, whichever it names. */
static struct method *select_special(const struct class *user, const struct member_ref *ref)
{
    struct method *method = ref->method;
    const struct class *named = ref->class_ref->resolved;
    if (!method_is_virtual(method) || class_is_interface(named) || named == user ||
        named == user->super || !class_is_subclass(user, named))
        return method;
    struct method *selected = method_select(user->super->vtable, method);
    return selected ? selected : method;
}

struct method *resolve_method(struct thread *thread, struct class *referrer, uint16_t index,
                              enum opcode opcode)
{
    const struct constant *constant = &referrer->constants[index];
    const struct member_ref *ref = constant->member;
    if (!ref->method && !bind_method(thread, referrer, constant))
        return NULL;
    struct method *method = ref->method;
    if ((opcode == OP_INVOKESTATIC) != !!(method->flags & ACC_STATIC)) {
        throw_error(thread, incompatible_change, "%s method '%s'",
                    opcode == OP_INVOKESTATIC ? "Expected static" : "Expecting non-static",
                    method_display_name(method).text);
        return NULL;
    }
    return opcode == OP_INVOKESPECIAL ? select_special(class_acting_for(referrer), ref) : method;
}

struct method *method_select(const struct vtable *receiver, struct method *method)
{
    enum dispatch dispatch = method_dispatch(method);
    if (dispatch == DISPATCH_DIRECT)
        return method;
    if (dispatch == DISPATCH_VTABLE)
        return receiver->methods[method->dispatch_index];
    for (const struct itable_entry *entry = receiver->itable; entry->interface; entry++) {
        if (entry->interface == method->owner)
            return entry->methods[method->dispatch_index];
    }
    return NULL;
}

static void *end_peek(struct thread *thread, void *result)
{
    thread->is_peeking = false;
    if (!result)
        exception_clear(thread);
    return result;
}

struct class *peek_class(struct thread *thread, struct class_ref *ref)
{
    thread->is_peeking = true;
    return end_peek(thread, resolve_linked(thread, ref));
}

struct field *peek_field(struct thread *thread, const struct method *user, uint16_t index,
                         enum opcode opcode)
{
    thread->is_peeking = true;
    return end_peek(thread, resolve_field(thread, user, index, opcode));
}

struct method *peek_method(struct thread *thread, struct class *referrer, uint16_t index,
                           enum opcode opcode)
{
    thread->is_peeking = true;
    return end_peek(thread, resolve_method(thread, referrer, index, opcode));
}
