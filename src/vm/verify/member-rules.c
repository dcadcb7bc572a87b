/* The rules of the instructions that use a field or call a method. */
#include "verify/verifier.h"

static const struct constant *operand(const struct verifier *v)
{
    return &v->class->constants[v->instruction.index];
}

static const struct class *superclass_named(const struct class *class, const struct symbol *name)
{
    for (class = class->super; class && class->name != name;)
        class = class->super;
    return class;
}

/* The flags of the member if the class declares it, or -1. */
static int declared_flags(const struct class *class, const struct member_ref *member)
{
    if (member->descriptor->text[0] == '(') {
        const struct method *method =
            class_declared_method(class, member->name, member->descriptor);
        return method ? method->flags : -1;
    }
    const struct field *field = class_declared_field(class, member->name, member->descriptor);
    return field ? field->flags : -1;
}

static bool is_protected_elsewhere(const struct verifier *v, const struct member_ref *member)
{
    const struct class *class = superclass_named(v->class, member->class_ref->name);
    for (; class; class = class->super) {
        int flags = declared_flags(class, member);
        if (flags >= 0)
            return (flags & ACC_PROTECTED) && !class_same_package(class, v->class);
    }
    return false;
}

/* A protected member of a superclass in another package may be used only on objects of this class
 * (JVMS 4.10.1.8). Arrays make Object's clone() public. */
static void check_protected(struct verifier *v, const struct member_ref *member, vtype receiver)
{
    if (v->failed || receiver == v->this_type || !is_protected_elsewhere(v, member))
        return;
    if (vtype_is_array(receiver) && vtype_named(member->class_ref->name) == v->known->object &&
        symbol_is(member->name, "clone"))
        return;
    bool hides_as_interface = class_is_interface(v->class) && receiver == v->known->object;
    if (hides_as_interface || !vtype_is_assignable(v, receiver, v->this_type))
        verifier_fail(v, "Bad access to protected member %s of %s", member->name->text,
                      vtype_display(receiver).text);
}

/* A constructor may set its own class's fields before it calls super(). */
static bool is_early_store(const struct verifier *v, const struct member_ref *field)
{
    const struct frame *frame = &v->frame;
    return frame->depth > 0 && frame->stack[frame->depth - 1] == VT_UNINITIALIZED_THIS &&
           field->class_ref->name == v->class->name && declared_flags(v->class, field) >= 0;
}

void verify_field_access(struct verifier *v)
{
    const struct member_ref *field = operand(v)->member;
    enum opcode opcode = v->instruction.opcode;
    vtype holder = vtype_named(field->class_ref->name);
    if (vtype_is_array(holder))
        verifier_fail(v, "An array has no fields");

    if (opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD)
        frame_pop(v, vtype_of(field->field_type));
    if (opcode == OP_PUTFIELD && is_early_store(v, field))
        frame_pop_slot(v);
    else if (opcode == OP_PUTFIELD || opcode == OP_GETFIELD)
        check_protected(v, field, frame_pop(v, holder));
    if (opcode == OP_GETSTATIC || opcode == OP_GETFIELD)
        frame_push(v, vtype_of(field->field_type));
}

/* The class that a receiver has once the constructor returns. */
static vtype constructed_type(struct verifier *v, const struct member_ref *callee, vtype receiver)
{
    const struct symbol *holder = callee->class_ref->name;
    if (receiver == VT_UNINITIALIZED_THIS) {
        if (holder != v->class->name && !(v->class->super && holder == v->class->super->name))
            verifier_fail(v, "Bad <init> method call: %s is not this class or its superclass",
                          display_name_of(holder->text).text);
        return v->this_type;
    }
    if (!vtype_is(receiver, VT_UNINITIALIZED)) {
        frame_reject_operand(v, "an uninitialized object", receiver);
        return VT_TOP;
    }
    uint16_t index = read_be16(v->method->code + vtype_offset(receiver) + 1);
    const struct symbol *made = v->class->constants[index].class_ref->name;
    if (made != holder)
        verifier_fail(v, "Call to wrong <init> method: the object is a new %s",
                      display_name_of(made->text).text);
    check_protected(v, callee, vtype_named(made));
    return vtype_named(made);
}

static void construct(struct verifier *v, const struct member_ref *callee)
{
    vtype receiver = frame_pop_slot(v);
    vtype constructed = constructed_type(v, callee, receiver);
    if (v->failed)
        return;
    frame_replace(v, receiver, constructed);

    /* Handlers now have to suit the object both ways, so none can use one that is half made. */
    verify_handlers(v);
    if (receiver == VT_UNINITIALIZED_THIS)
        v->frame.needs_constructor = false;
}

static bool is_self_or_direct_supertype(const struct class *class, const struct symbol *name)
{
    for (unsigned i = 0; i < class->interface_count; i++) {
        if (class->interfaces[i]->name == name)
            return true;
    }
    return class->name == name || (class->super && class->super->name == name);
}

static void call_special(struct verifier *v, const struct member_ref *callee)
{
    const struct symbol *holder = callee->class_ref->name;
    if (!is_self_or_direct_supertype(v->class, holder) &&
        (operand(v)->tag == CONSTANT_INTERFACE_METHODREF ||
         !vtype_is_assignable(v, v->this_type, vtype_named(holder))))
        verifier_fail(v, "Bad invokespecial: %s is not a superclass or a direct superinterface",
                      display_name_of(holder->text).text);
    frame_pop(v, v->this_type);
}

static void pop_receiver(struct verifier *v, const struct member_ref *callee)
{
    vtype holder = vtype_named(callee->class_ref->name);
    if (callee->name == v->known->init)
        construct(v, callee);
    else if (v->instruction.opcode == OP_INVOKESPECIAL)
        call_special(v, callee);
    else if (v->instruction.opcode == OP_INVOKEVIRTUAL)
        check_protected(v, callee, frame_pop(v, holder));
    else
        frame_pop(v, holder);
}

void verify_invocation(struct verifier *v)
{
    const struct member_ref *callee = operand(v)->member;
    const struct method_type *type = callee->method_type;
    for (unsigned i = type->parameter_count; i-- > 0;)
        frame_pop(v, vtype_of(&type->parameters[i]));
    if (v->instruction.opcode != OP_INVOKESTATIC && v->instruction.opcode != OP_INVOKEDYNAMIC)
        pop_receiver(v, callee);
    if (type->result.kind != TYPE_VOID)
        frame_push(v, vtype_of(&type->result));
}
