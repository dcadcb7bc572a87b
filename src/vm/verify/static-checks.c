/* The static constraints of JVMS 4.9.1: what must hold of the code whatever the types are. Once
 * they pass, the rules may use any operand without checking it. */
#include "verify/verifier.h"

enum { FIRST_ARRAY_TYPE = 4, LAST_ARRAY_TYPE = 11 };

#define TAG(name) (1U << CONSTANT_##name)

/* The pool entry that the instruction names, if its tag is in the set. */
static const struct constant *expect_constant(struct verifier *v, uint32_t tags)
{
    uint32_t index = v->instruction.index;
    if (index < v->class->constant_count && (tags >> v->class->constants[index].tag & 1))
        return &v->class->constants[index];
    verifier_fail(v, "Illegal type at constant pool entry %u", index);
    return NULL;
}

static void check_local(struct verifier *v, uint32_t slots)
{
    if (v->instruction.index + slots > v->method->max_locals)
        verifier_fail(v, "Illegal local variable number %u: max_locals is %u", v->instruction.index,
                      v->method->max_locals);
}

static void check_ldc(struct verifier *v)
{
    bool is_wide = v->instruction.opcode == OP_LDC2_W;
    uint32_t narrow = TAG(INTEGER) | TAG(FLOAT) | TAG(STRING) | TAG(METHOD_HANDLE) |
                      TAG(METHOD_TYPE) | (v->class->major_version >= JAVA_5 ? TAG(CLASS) : 0);
    const struct constant *constant =
        expect_constant(v, TAG(DYNAMIC) | (is_wide ? TAG(LONG) | TAG(DOUBLE) : narrow));
    if (constant && constant->tag == CONSTANT_DYNAMIC &&
        vtype_is_wide(vtype_of(constant->member->field_type)) != is_wide)
        verifier_fail(v, "The dynamic constant has the wrong size");
}

static uint32_t callable_tags(const struct verifier *v)
{
    switch (v->instruction.opcode) {
    case OP_INVOKEVIRTUAL:
        return TAG(METHODREF);
    case OP_INVOKEINTERFACE:
        return TAG(INTERFACE_METHODREF);
    case OP_INVOKEDYNAMIC:
        return TAG(INVOKE_DYNAMIC);
    default:
        return TAG(METHODREF) | (v->class->major_version >= JAVA_8 ? TAG(INTERFACE_METHODREF) : 0);
    }
}

static void check_invocation(struct verifier *v)
{
    const struct constant *constant = expect_constant(v, callable_tags(v));
    if (!constant)
        return;
    const struct member_ref *callee = constant->member;
    enum opcode opcode = v->instruction.opcode;
    if (callee->name->text[0] == '<' &&
        (opcode != OP_INVOKESPECIAL || callee->name != v->known->init))
        verifier_fail(v, "Illegal call to internal method %s", callee->name->text);

    const uint8_t *bytes = v->instruction.bytes;
    if (opcode == OP_INVOKEINTERFACE && bytes[3] != callee->method_type->parameter_slots + 1)
        verifier_fail(v, "Inconsistent args count operand");
    if (v->instruction.length == 5 && (bytes[4] || (opcode == OP_INVOKEDYNAMIC && bytes[3])))
        verifier_fail(v, "A reserved operand byte is not zero");
}

static void check_class_operand(struct verifier *v)
{
    const struct constant *constant = expect_constant(v, TAG(CLASS));
    if (!constant)
        return;
    unsigned dimensions = vtype_dimensions(vtype_named(constant->class_ref->name));
    enum opcode opcode = v->instruction.opcode;
    if (opcode == OP_NEW && dimensions > 0)
        verifier_fail(v, "Illegal use of new on an array class");
    if (opcode == OP_ANEWARRAY && dimensions >= MAX_ARRAY_DIMENSIONS)
        verifier_fail(v, "Array with too many dimensions");
    if (opcode == OP_MULTIANEWARRAY &&
        (v->instruction.bytes[3] == 0 || v->instruction.bytes[3] > dimensions))
        verifier_fail(v, "Illegal dimension count %u", v->instruction.bytes[3]);
}

static void check_switch(struct verifier *v)
{
    const struct instruction *instruction = &v->instruction;
    if (v->class->major_version < JAVA_7) {
        for (const uint8_t *pad = instruction->bytes + 1; pad < instruction->table; pad++) {
            if (*pad)
                verifier_fail(v, "Nonzero padding byte");
        }
    }
    if (instruction->opcode == OP_TABLESWITCH)
        return;
    for (size_t i = 2; i < instruction->target_count; i++) {
        if (read_be32(instruction->table + 8 * (i - 1)) >= read_be32(instruction->table + 8 * i))
            verifier_fail(v, "The keys are not in ascending order");
    }
}

static void check_operands(struct verifier *v)
{
    switch (v->instruction.opcode) {
    case OP_ILOAD:
    case OP_FLOAD:
    case OP_ALOAD:
    case OP_ISTORE:
    case OP_FSTORE:
    case OP_ASTORE:
    case OP_IINC:
    case OP_RET:
        check_local(v, 1);
        break;
    case OP_LLOAD:
    case OP_DLOAD:
    case OP_LSTORE:
    case OP_DSTORE:
        check_local(v, 2);
        break;
    case OP_LDC ... OP_LDC2_W:
        check_ldc(v);
        break;
    case OP_GETSTATIC ... OP_PUTFIELD:
        expect_constant(v, TAG(FIELDREF));
        break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC:
        check_invocation(v);
        break;
    case OP_NEW:
    case OP_ANEWARRAY:
    case OP_CHECKCAST:
    case OP_INSTANCEOF:
    case OP_MULTIANEWARRAY:
        check_class_operand(v);
        break;
    case OP_NEWARRAY:
        if (v->instruction.index < FIRST_ARRAY_TYPE || v->instruction.index > LAST_ARRAY_TYPE)
            verifier_fail(v, "Illegal primitive array type %u", v->instruction.index);
        break;
    case OP_TABLESWITCH:
    case OP_LOOKUPSWITCH:
        check_switch(v);
        break;
    default:
        break;
    }
}

/* Returns whether any instruction has a target. */
static bool check_instructions(struct verifier *v)
{
    bool has_branch = false;
    for (uint32_t at = 0; at < v->method->code_length && !v->failed; at += v->instruction.length) {
        const char *problem = instruction_decode(&v->instruction, v->method, at);
        if (problem) {
            verifier_fail(v, "%s", problem);
            break;
        }
        bool is_linkage = v->instruction.opcode == OP_JSR || v->instruction.opcode == OP_RET;
        v->marks[at] = MARK_INSTRUCTION | (is_linkage ? MARK_JOIN : 0);
        v->has_subroutines |= is_linkage;
        has_branch |= v->instruction.target_count > 0;
        check_operands(v);
    }
    return has_branch;
}

static void check_targets(struct verifier *v)
{
    for (uint32_t at = 0; at < v->method->code_length && !v->failed; at += v->instruction.length) {
        instruction_decode(&v->instruction, v->method, at);
        for (uint32_t i = 0; i < v->instruction.target_count; i++) {
            int64_t target = instruction_target(&v->instruction, i);
            if (target >= 0 && target < v->method->code_length && v->marks[target])
                v->marks[target] |= MARK_JOIN;
            else
                verifier_fail(v, "Illegal target of jump or branch: %ld", target);
        }
    }
}

static void check_handler(struct verifier *v, const struct exception_handler *handler)
{
    bool ends_well = handler->end == v->method->code_length || v->marks[handler->end];
    if (!v->marks[handler->start] || !ends_well)
        verifier_malformed(v, "Illegal exception table range %u to %u", handler->start,
                           handler->end);
    if (!v->marks[handler->handler])
        verifier_malformed(v, "Illegal exception table handler %u", handler->handler);
    v->marks[handler->start] |= MARK_TRY_START;
    v->marks[handler->handler] |= MARK_JOIN;

    vtype caught = handler->catch_type ? vtype_named(handler->catch_type->name) : VT_NULL;
    if (!vtype_is_assignable(v, caught, v->known->throwable))
        verifier_fail(v, "Catch type %s is not a subclass of Throwable",
                      vtype_display(caught).text);
}

void verify_static_constraints(struct verifier *v)
{
    v->marks = ARENA_NEW(&v->arena, uint8_t, v->method->code_length + 1);
    if (check_instructions(v))
        check_targets(v);
    v->instruction.bytes = NULL;
    for (unsigned i = 0; i < v->method->handler_count && !v->failed; i++)
        check_handler(v, &v->method->handlers[i]);
}
