/* What the compiler may know of the classes, fields and methods that an instruction names.
 *
 * As a rule that is only what has been loaded already. But a loop may run for long in a method that
 * is never called again, so for a loop the compiler loads classes early, as JVMS 5.4 allows,
 * provided that no loader of the program's own could tell. A failure is dropped here, and met again
 * if the instruction runs. Nothing is ever initialised early. */
#include "jit/stack/translator.h"
#include "link/linker.h"
#include "link/resolve.h"
#include "load/loader.h"
#include "runtime/exception.h"

static struct class *referrer(const struct translator *t)
{
    return t->top->method->owner;
}

static bool may_load(const struct translator *t)
{
    const struct object *loader = referrer(t)->loader->object;
    return is_in_loop(t) && !t->block->is_cold &&
           (!loader || object_class(loader)->loader == &boot_loader);
}

static void *or_unknown(struct translator *t, void *resolved)
{
    if (!resolved) {
        exception_clear(t->unit->thread);
        t->unit->could_improve = true;
    }
    return resolved;
}

const struct constant *constant_of(struct translator *t, const struct instruction *instruction,
                                   enum constant_tag tag, enum constant_tag other_tag)
{
    const struct constant *constant = class_constant(referrer(t), instruction->index, tag);
    if (!constant)
        constant = class_constant(referrer(t), instruction->index, other_tag);
    if (!constant)
        t->error = "Illegal constant pool index";
    return constant;
}

struct class *known_class(struct translator *t, const struct instruction *instruction)
{
    const struct constant *constant = constant_of(t, instruction, CONSTANT_CLASS, CONSTANT_CLASS);
    if (!constant)
        return NULL;
    struct thread *thread = t->unit->thread;
    if (!may_load(t))
        return or_unknown(t, peek_class(thread, constant->class_ref));
    struct class *class = resolve_class(thread, constant->class_ref);
    return or_unknown(t, class && class_link(thread, class) ? class : NULL);
}

struct class *known_array_class(struct translator *t, struct class *component)
{
    struct class *class = class_array_of(t->unit->thread, component);
    if (class && (class_is_primitive(component) || class_is_linked(component)))
        return or_unknown(t, class_link(t->unit->thread, class) ? class : NULL);
    return or_unknown(t, class);
}

struct field *known_field(struct translator *t, const struct instruction *instruction)
{
    return or_unknown(t, (may_load(t) ? resolve_field : peek_field)(t->unit->thread, t->top->method,
                                                                    instruction->index,
                                                                    instruction->opcode));
}

struct method *known_method(struct translator *t, const struct instruction *instruction)
{
    struct thread *thread = t->unit->thread;
    uint16_t index = instruction->index;
    if (instruction->opcode != OP_INVOKEDYNAMIC)
        return or_unknown(t, (may_load(t) ? resolve_method : peek_method)(
                                 thread, referrer(t), index, instruction->opcode));
    struct method *target = referrer(t)->constants[index].member->method;
    return or_unknown(t, !target && may_load(t) ? resolve_call_site(thread, referrer(t), index)
                                                : target);
}

struct link *new_link(struct translator *t, enum link_kind kind,
                      const struct instruction *instruction)
{
    struct link *link = code_data(sizeof *link);
    link->kind = kind;
    link->user = t->top ? t->top->method : t->unit->method;
    if (instruction) {
        link->opcode = instruction->opcode;
        link->index = instruction->index;
    }
    return link;
}

struct ir_value *emit_link(struct translator *t, struct link *link)
{
    struct ir_insn *insn = emit(t, IR_LINK, NULL, NULL);
    insn->link = link;
    return give_result(t, insn, KIND_LONG);
}

/* A static method runs only once its class is initialised, or is being so by the same thread. */
static bool is_inside_static_method_of(const struct translator *t, const struct class *class)
{
    for (const struct activation *each = t->top; each; each = each->caller) {
        if (each->method->owner == class && (each->method->flags & ACC_STATIC))
            return true;
    }
    return false;
}

void ensure_initialized(struct translator *t, struct class *class)
{
    if (class_is_initialized(class) || is_inside_static_method_of(t, class))
        return;
    struct link *link = new_link(t, LINK_INITIALIZED, NULL);
    link->class = class;
    emit_link(t, link);
    t->unit->could_improve = true;
}
