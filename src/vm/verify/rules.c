/* What each instruction demands of the frame and does to it (JVMS 4.10.1.9). */
#include "verify/verifier.h"

#include <stdio.h>

/* Most instructions only pop and push. An effect lists what is popped, from the top down, and then
 * after ">" what is pushed. I, J, F and D are as in descriptors; O is an initialised reference, R
 * any reference, T a Throwable, N null; a small letter is an array of that kind, `l` one of
 * references, and `[` any array. */
/* clang-format off */
static const char *const effects[OPCODE_COUNT] = {
    [OP_NOP] = "", [OP_GOTO] = "", [OP_ACONST_NULL] = ">N", [OP_ICONST_M1 ... OP_ICONST_5] = ">I",
    [OP_LCONST_0 ... OP_LCONST_1] = ">J", [OP_FCONST_0 ... OP_FCONST_2] = ">F",
    [OP_DCONST_0 ... OP_DCONST_1] = ">D", [OP_BIPUSH ... OP_SIPUSH] = ">I",

    [OP_IALOAD] = "Ii>I", [OP_LALOAD] = "Ij>J", [OP_FALOAD] = "If>F", [OP_DALOAD] = "Id>D",
    [OP_BALOAD] = "Ib>I", [OP_CALOAD] = "Ic>I", [OP_SALOAD] = "Is>I", [OP_ARRAYLENGTH] = "[>I",
    [OP_IASTORE] = "IIi", [OP_LASTORE] = "JIj", [OP_FASTORE] = "FIf", [OP_DASTORE] = "DId",
    [OP_BASTORE] = "IIb", [OP_CASTORE] = "IIc", [OP_SASTORE] = "IIs", [OP_AASTORE] = "OIl",

    [OP_IADD] = "II>I", [OP_LADD] = "JJ>J", [OP_FADD] = "FF>F", [OP_DADD] = "DD>D",
    [OP_ISUB] = "II>I", [OP_LSUB] = "JJ>J", [OP_FSUB] = "FF>F", [OP_DSUB] = "DD>D",
    [OP_IMUL] = "II>I", [OP_LMUL] = "JJ>J", [OP_FMUL] = "FF>F", [OP_DMUL] = "DD>D",
    [OP_IDIV] = "II>I", [OP_LDIV] = "JJ>J", [OP_FDIV] = "FF>F", [OP_DDIV] = "DD>D",
    [OP_IREM] = "II>I", [OP_LREM] = "JJ>J", [OP_FREM] = "FF>F", [OP_DREM] = "DD>D",
    [OP_INEG] = "I>I", [OP_LNEG] = "J>J", [OP_FNEG] = "F>F", [OP_DNEG] = "D>D",
    [OP_ISHL] = "II>I", [OP_ISHR] = "II>I", [OP_IUSHR] = "II>I",
    [OP_LSHL] = "IJ>J", [OP_LSHR] = "IJ>J", [OP_LUSHR] = "IJ>J",
    [OP_IAND] = "II>I", [OP_IOR] = "II>I", [OP_IXOR] = "II>I",
    [OP_LAND] = "JJ>J", [OP_LOR] = "JJ>J", [OP_LXOR] = "JJ>J",

    [OP_I2L] = "I>J", [OP_I2F] = "I>F", [OP_I2D] = "I>D", [OP_I2B ... OP_I2S] = "I>I",
    [OP_L2I] = "J>I", [OP_L2F] = "J>F", [OP_L2D] = "J>D",
    [OP_F2I] = "F>I", [OP_F2L] = "F>J", [OP_F2D] = "F>D",
    [OP_D2I] = "D>I", [OP_D2L] = "D>J", [OP_D2F] = "D>F",
    [OP_LCMP] = "JJ>I", [OP_FCMPL ... OP_FCMPG] = "FF>I", [OP_DCMPL ... OP_DCMPG] = "DD>I",

    [OP_IFEQ ... OP_IFLE] = "I", [OP_IF_ICMPEQ ... OP_IF_ICMPLE] = "II",
    [OP_IF_ACMPEQ ... OP_IF_ACMPNE] = "RR", [OP_IFNULL ... OP_IFNONNULL] = "R",
    [OP_TABLESWITCH ... OP_LOOKUPSWITCH] = "I", [OP_ATHROW] = "T", [OP_INSTANCEOF] = "O>I",
    [OP_MONITORENTER ... OP_MONITOREXIT] = "R",
};
/* clang-format on */

/* The loads, the stores and the returns each come in this order. */
static const char value_letters[] = "IJFDR";

static bool has_elements(vtype array, char letter)
{
    char element = vtype_name(array)->text[1];
    return letter == '[' || element == letter - 'a' + 'A' || (letter == 'l' && element == '[') ||
           (letter == 'b' && element == TYPE_BOOLEAN);
}

static vtype pop_array(struct verifier *v, char letter)
{
    vtype found = frame_pop_slot(v);
    if (found == VT_NULL || (vtype_is_array(found) && has_elements(found, letter)))
        return found;
    char expected[32] = "an array";
    if (letter != '[')
        snprintf(expected, sizeof expected, "an array of %s",
                 letter == 'l' ? "references" : type_keyword(letter - 'a' + 'A'));
    frame_reject_operand(v, expected, found);
    return VT_NULL;
}

static vtype pop_letter(struct verifier *v, char letter)
{
    if (letter >= '[')
        return pop_array(v, letter);
    if (letter == 'O' || letter == 'T')
        return frame_pop(v, letter == 'O' ? v->known->object : v->known->throwable);
    if (letter != 'R')
        return frame_pop(v, vtype_of_kind(letter));
    vtype found = frame_pop_slot(v);
    if (!vtype_is_reference(found))
        frame_reject_operand(v, "a reference", found);
    return found;
}

static void apply_effect(struct verifier *v, const char *effect)
{
    for (; *effect && *effect != '>'; effect++)
        pop_letter(v, *effect);
    if (*effect)
        frame_push(v, effect[1] == 'N' ? VT_NULL : vtype_of_kind(effect[1]));
}

static vtype read_local(struct verifier *v, char letter)
{
    uint32_t index = v->instruction.index;
    vtype found = frame_local(&v->frame, index);
    if (vtype_is_wide(found) && frame_local(&v->frame, index + 1) != VT_HALF)
        found = VT_TOP;
    if (letter == 'R' ? !vtype_is_reference(found) : found != vtype_of_kind(letter))
        verifier_fail(v, "Bad type in local variable %u: expected %s, found %s", index,
                      letter == 'R' ? "a reference" : type_keyword(letter),
                      vtype_display(found).text);
    return found;
}

static void store(struct verifier *v, char letter)
{
    const struct frame *frame = &v->frame;
    bool is_address = letter == 'R' && frame->depth > 0 &&
                      vtype_is(frame->stack[frame->depth - 1], VT_RETURN_ADDRESS);
    vtype value = is_address ? frame_pop_slot(v) : pop_letter(v, letter);
    if (!v->failed)
        frame_store(v, v->instruction.index, value);
}

/* Whether the top `slots` of the stack are there, and are whole, usable values. */
static bool may_move(struct verifier *v, uint32_t slots)
{
    const struct frame *frame = &v->frame;
    if (slots > frame->depth)
        verifier_fail(v, "Operand stack underflow");
    for (uint32_t i = 1; i <= slots && !v->failed; i++) {
        vtype type = frame->stack[frame->depth - i];
        if (type == VT_TOP || (type == VT_HALF && i == slots))
            verifier_fail(v, "Bad type on operand stack: %s", vtype_display(type).text);
    }
    return !v->failed;
}

/* Copies the top `count` slots to below the `skip` slots that lie under them. */
static void duplicate(struct verifier *v, uint32_t count, uint32_t skip)
{
    if (!may_move(v, count) || !may_move(v, count + skip))
        return;
    vtype *end = v->frame.stack + v->frame.depth;
    for (uint32_t i = 0; i < count; i++)
        frame_push(v, VT_TOP);
    if (v->failed)
        return;
    memmove(end - skip, end - skip - count, (count + skip) * sizeof *end);
    memcpy(end - skip - count, end, count * sizeof *end);
}

static void swap(struct verifier *v)
{
    if (!may_move(v, 1) || !may_move(v, 2))
        return;
    vtype upper = frame_pop_slot(v);
    vtype lower = frame_pop_slot(v);
    frame_push(v, upper);
    frame_push(v, lower);
}

static void discard(struct verifier *v, uint32_t slots)
{
    if (may_move(v, slots))
        v->frame.depth -= slots;
}

static vtype constant_type(const struct verifier *v)
{
    const struct constant *constant = &v->class->constants[v->instruction.index];
    switch (constant->tag) {
    case CONSTANT_INTEGER:
        return VT_INT;
    case CONSTANT_FLOAT:
        return VT_FLOAT;
    case CONSTANT_LONG:
        return VT_LONG;
    case CONSTANT_DOUBLE:
        return VT_DOUBLE;
    case CONSTANT_STRING:
        return v->known->string;
    case CONSTANT_CLASS:
        return v->known->class;
    case CONSTANT_METHOD_TYPE:
        return v->known->method_type;
    case CONSTANT_METHOD_HANDLE:
        return v->known->method_handle;
    default:
        return vtype_of(constant->member->field_type);
    }
}

static void load_element(struct verifier *v)
{
    frame_pop(v, VT_INT);
    vtype array = pop_array(v, 'l');
    frame_push(v, array == VT_NULL ? VT_NULL : vtype_component(array));
}

static void return_value(struct verifier *v, char letter)
{
    const struct type *result = &v->method->type->result;
    vtype declared = vtype_of(result);
    if (result->kind == TYPE_VOID)
        verifier_fail(v, "Method does not expect a return value");
    else if (letter == 'R' ? !vtype_has_name(declared) : declared != vtype_of_kind(letter))
        verifier_fail(v, "Wrong return instruction for %s", vtype_display(declared).text);
    else
        frame_pop(v, declared);
}

static void return_void(struct verifier *v)
{
    if (v->method->type->result.kind != TYPE_VOID)
        verifier_fail(v, "Method expects a return value");
    if (v->frame.needs_constructor && v->method->name == v->known->init)
        verifier_fail(v, "Constructor must call super() or this() before return");
}

/* An older object of the same `new` must go, or one constructor call would count for both. */
static void new_object(struct verifier *v)
{
    vtype fresh = vtype_at(VT_UNINITIALIZED, v->instruction.offset);
    frame_replace(v, fresh, VT_TOP);
    frame_push(v, fresh);
}

static vtype class_operand(const struct verifier *v)
{
    return vtype_named(v->class->constants[v->instruction.index].class_ref->name);
}

static void new_array(struct verifier *v, unsigned lengths, vtype array)
{
    for (unsigned i = 0; i < lengths; i++)
        frame_pop(v, VT_INT);
    frame_push(v, array);
}

static vtype primitive_array(uint32_t element_code)
{
    char name[] = {'[', "....ZCFDBSIJ"[element_code]};
    return vtype_named(symbol_intern(name, sizeof name));
}

static void apply_rule(struct verifier *v, enum opcode opcode)
{
    switch (opcode) {
    case OP_LDC ... OP_LDC2_W:
        frame_push(v, constant_type(v));
        break;
    case OP_ILOAD ... OP_ALOAD:
        frame_push(v, read_local(v, value_letters[opcode - OP_ILOAD]));
        break;
    case OP_ISTORE ... OP_ASTORE:
        store(v, value_letters[opcode - OP_ISTORE]);
        break;
    case OP_IINC:
        read_local(v, 'I');
        break;
    case OP_AALOAD:
        load_element(v);
        break;
    case OP_POP ... OP_POP2:
        discard(v, opcode - OP_POP + 1);
        break;
    case OP_DUP ... OP_DUP2_X2:
        duplicate(v, (opcode - OP_DUP) / 3 + 1, (opcode - OP_DUP) % 3);
        break;
    case OP_SWAP:
        swap(v);
        break;
    case OP_IRETURN ... OP_ARETURN:
        return_value(v, value_letters[opcode - OP_IRETURN]);
        break;
    case OP_RETURN:
        return_void(v);
        break;
    case OP_GETSTATIC ... OP_PUTFIELD:
        verify_field_access(v);
        break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC:
        verify_invocation(v);
        break;
    case OP_NEW:
        new_object(v);
        break;
    case OP_NEWARRAY:
        new_array(v, 1, primitive_array(v->instruction.index));
        break;
    case OP_ANEWARRAY:
        new_array(v, 1, vtype_array_of(class_operand(v)));
        break;
    case OP_MULTIANEWARRAY:
        new_array(v, v->instruction.bytes[3], class_operand(v));
        break;
    case OP_CHECKCAST:
        frame_pop(v, v->known->object);
        frame_push(v, class_operand(v));
        break;
    default:
        verifier_fail(v, "Subroutines are not allowed in code with stack maps");
        break;
    }
}

/* A handler needs no second look while it covers the code and the locals stay as they are. */
void verify_handlers(struct verifier *v)
{
    uint32_t at = v->instruction.offset;
    if (!v->locals_changed && !(v->marks[at] & MARK_TRY_START))
        return;
    v->locals_changed = false;

    for (unsigned i = 0; i < v->method->handler_count && verifier_spend(v, 1); i++) {
        const struct exception_handler *handler = &v->method->handlers[i];
        if (at < handler->start || at >= handler->end)
            continue;
        vtype caught =
            handler->catch_type ? vtype_named(handler->catch_type->name) : v->known->throwable;
        struct frame thrown = v->frame;
        thrown.stack = &caught;
        thrown.depth = 1;
        if (v->method->max_stack == 0)
            verifier_fail(v, "Operand stack overflow: there is no room for an exception");
        else
            v->arrive(v, handler->handler, &thrown);
    }
}

void verify_instruction(struct verifier *v)
{
    const struct instruction *instruction = &v->instruction;
    verify_handlers(v);
    if (effects[instruction->opcode])
        apply_effect(v, effects[instruction->opcode]);
    else
        apply_rule(v, instruction->opcode);

    for (uint32_t i = 0; i < instruction->target_count && !v->failed; i++)
        v->arrive(v, (uint32_t)instruction_target(instruction, i), &v->frame);
    if (instruction->offset + instruction->length == v->method->code_length &&
        instruction_falls_through(instruction))
        verifier_fail(v, "Control flow falls through code end");
}
