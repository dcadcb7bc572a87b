/* Translates what touches the heap or the constant pool, other than calls. */
#include "jit/helpers.h"
#include "jit/stack/translator.h"
#include "load/loader.h"
#include "util/memory.h"

/* In the order of the array instructions, and of newarray's operand. */
static const enum type_kind element_types[] = {TYPE_INT,       TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE,
                                               TYPE_REFERENCE, TYPE_BYTE, TYPE_CHAR,  TYPE_SHORT};
static const enum type_kind new_array_types[] = {TYPE_BOOLEAN, TYPE_CHAR,  TYPE_FLOAT, TYPE_DOUBLE,
                                                 TYPE_BYTE,    TYPE_SHORT, TYPE_INT,   TYPE_LONG};
#define FIRST_NEW_ARRAY_TYPE 4

static struct ir_value *pop_non_null(struct translator *t)
{
    struct ir_value *object = pop(t);
    emit(t, IR_CHECK_NULL, object, NULL);
    return object;
}

static void push_non_null(struct translator *t, struct ir_value *object)
{
    t->block->last->is_non_null = true;
    push(t, object);
}

static void emit_store(struct translator *t, enum type_kind type, struct ir_value **operands,
                       unsigned scale, int32_t offset)
{
    struct ir_insn *store = emit_with(t, IR_STORE, operands, 3);
    store->type = type;
    store->scale = scale;
    store->offset = offset;
}

static void load_element(struct translator *t, enum type_kind type)
{
    struct ir_value *index = pop(t);
    struct ir_value *array = pop_non_null(t);
    emit(t, IR_CHECK_BOUNDS, array, index);
    push(t, emit_load(t, type, array, index, type_size(type), ARRAY_DATA_OFFSET));
}

/* The same instruction stores into a byte[] and a boolean[], which keeps only the lowest bit. */
static struct ir_value *fit_byte(struct translator *t, struct ir_value *array,
                                 struct ir_value *value)
{
    struct class *booleans = known_array_class(t, class_primitive(TYPE_BOOLEAN));
    if (!booleans || (value->is_constant && (value->bits & ~1) == 0))
        return value;
    struct ir_value *operands[] = {
        emit_load(t, TYPE_INT, array, NULL, 1, offsetof(struct object, vtable)),
        int_constant(t, (int32_t)(uintptr_t)booleans->vtable),
        compute(t, IR_AND, KIND_INT, value, int_constant(t, 1)), value};
    struct ir_insn *select = emit_with(t, IR_SELECT, operands, COUNT_OF(operands));
    select->condition = COND_EQ;
    return give_result(t, select, KIND_INT);
}

static void store_element(struct translator *t, enum type_kind type)
{
    struct ir_value *value = pop(t);
    struct ir_value *index = pop(t);
    struct ir_value *array = pop_non_null(t);
    emit(t, IR_CHECK_BOUNDS, array, index);
    if (type == TYPE_REFERENCE && !value->is_constant)
        emit(t, IR_CHECK_STORE, array, value);
    if (type == TYPE_BYTE)
        value = fit_byte(t, array, value);
    emit_store(t, type, (struct ir_value *[]){array, index, value}, type_size(type),
               ARRAY_DATA_OFFSET);
}

static bool is_foldable(const struct field *field)
{
    unsigned needed = ACC_STATIC | ACC_FINAL;
    return (field->flags & needed) == needed && class_is_initialized(field->owner) &&
           field->type.kind != TYPE_REFERENCE && type_size(field->type.kind) >= 4 &&
           field->owner->major_version >= 53; /* Older classes may write a final at any time. */
}

static struct ir_value *folded(struct translator *t, const struct field *field)
{
    int64_t bits = 0;
    memcpy(&bits, field_static_address(field), type_size(field->type.kind));
    return ir_constant(t->graph, ir_kind_of(field->type.kind), bits);
}

/* Where the field is: its address if it is static, else its offset. */
static struct ir_value *locate_field(struct translator *t, struct field *field, struct link *link)
{
    if (!field)
        return emit_link(t, link);
    if (!(field->flags & ACC_STATIC))
        return int_constant(t, (int32_t)field->offset);
    ensure_initialized(t, field->owner);
    return address_constant(t, field_static_address(field));
}

static void access_field(struct translator *t, const struct instruction *instruction)
{
    const struct constant *ref = constant_of(t, instruction, CONSTANT_FIELDREF, CONSTANT_FIELDREF);
    if (!ref)
        return;
    enum opcode opcode = instruction->opcode;
    enum type_kind type = ref->member->field_type->kind;
    struct field *field = known_field(t, instruction);
    if (field && opcode == OP_GETSTATIC && is_foldable(field)) {
        push(t, folded(t, field));
        return;
    }

    struct ir_value *value = opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD ? pop(t) : NULL;
    if (value && type == TYPE_BOOLEAN)
        value = narrow(t, value, type);
    struct link *link = field ? NULL : new_link(t, LINK_FIELD, instruction);
    struct ir_value *place = locate_field(t, field, link);
    bool is_static = opcode <= OP_PUTSTATIC;
    struct ir_value *base = is_static ? place : pop_non_null(t);
    struct ir_value *offset = is_static ? int_constant(t, 0) : place;

    /* No phase moves or merges loads, so a volatile one is like any other. */
    if (!value) {
        push(t, emit_load(t, type, base, offset, 1, 0));
        return;
    }
    emit_store(t, type, (struct ir_value *[]){base, offset, value}, 1, 0);
    if (!field || (field->flags & ACC_VOLATILE))
        emit(t, IR_FENCE, NULL, NULL)->link = link;
}

static void load_constant(struct translator *t, const struct instruction *instruction)
{
    const struct class *class = t->top->method->owner;
    if (instruction->index >= class->constant_count) {
        t->error = "Illegal constant pool index";
        return;
    }
    const struct constant *constant = &class->constants[instruction->index];
    if (constant->tag == CONSTANT_INTEGER || constant->tag == CONSTANT_FLOAT) {
        enum ir_kind kind = constant->tag == CONSTANT_FLOAT ? KIND_FLOAT : KIND_INT;
        push(t, ir_constant(t->graph, kind, constant->int_value));
    } else if (constant->tag == CONSTANT_LONG || constant->tag == CONSTANT_DOUBLE) {
        enum ir_kind kind = constant->tag == CONSTANT_DOUBLE ? KIND_DOUBLE : KIND_LONG;
        push(t, ir_constant(t->graph, kind, constant->long_value));
    } else {
        bool is_dynamic = constant->tag == CONSTANT_DYNAMIC;
        enum type_kind type = is_dynamic ? constant->member->field_type->kind : TYPE_REFERENCE;
        struct ir_value *place = emit_link(t, new_link(t, LINK_CONSTANT, instruction));
        push_non_null(t, emit_load(t, type, place, NULL, 1, 0));
    }
}

static struct ir_value *class_operand(struct translator *t, const struct instruction *instruction,
                                      struct class *known)
{
    if (known)
        return address_constant(t, known);
    t->unit->could_improve = true;
    return emit_link(t, new_link(t, LINK_CLASS, instruction));
}

static void new_object(struct translator *t, const struct instruction *instruction)
{
    struct class *class = known_class(t, instruction);
    if (class && (!class_is_linked(class) || class_is_array(class) ||
                  (class->flags & (ACC_ABSTRACT | ACC_INTERFACE))))
        class = NULL;
    if (class)
        ensure_initialized(t, class);
    push_non_null(t, compute(t, IR_NEW, KIND_REF, class_operand(t, instruction, class), NULL));
}

static void new_primitive_array(struct translator *t, const struct instruction *instruction)
{
    unsigned which = instruction->constant - FIRST_NEW_ARRAY_TYPE;
    struct class *class = which < COUNT_OF(new_array_types)
                              ? known_array_class(t, class_primitive(new_array_types[which]))
                              : NULL;
    if (class)
        push_non_null(t, compute(t, IR_NEW_ARRAY, KIND_REF, address_constant(t, class), pop(t)));
    else
        t->error = "Illegal primitive array type";
}

static void new_object_array(struct translator *t, const struct instruction *instruction)
{
    struct class *component = known_class(t, instruction);
    struct class *known = component ? known_array_class(t, component) : NULL;
    struct ir_value *class = class_operand(t, instruction, known);
    push_non_null(t, compute(t, IR_NEW_ARRAY, KIND_REF, class, pop(t)));
}

static void new_multi_array(struct translator *t, const struct instruction *instruction)
{
    struct ir_value *operands[2 + MAX_ARRAY_DIMENSIONS];
    operands[0] = class_operand(t, instruction, known_class(t, instruction));
    operands[1] = int_constant(t, instruction->constant);
    for (int i = instruction->constant; i--;)
        operands[2 + i] = pop(t);
    struct ir_insn *call = emit_with(t, IR_CALL_C, operands, 2 + instruction->constant);
    call->function = helper_new_multi_array;
    push_non_null(t, give_result(t, call, KIND_REF));
}

/* The class is resolved only when an object that is not null is tested. */
static void test_type(struct translator *t, const struct instruction *instruction)
{
    struct link *link = new_link(t, LINK_CLASS, instruction);
    link->class = known_class(t, instruction);
    link->value = (uintptr_t)link->class;

    bool is_cast = instruction->opcode == OP_CHECKCAST;
    struct ir_value *object = pop(t);
    struct ir_insn *test = emit(t, is_cast ? IR_CHECK_CAST : IR_INSTANCE_OF, object, NULL);
    test->link = link;
    test->type = TYPE_BOOLEAN;
    push(t, is_cast ? object : give_result(t, test, KIND_INT));
}

bool translate_object_access(struct translator *t, const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    if (opcode >= OP_LDC && opcode <= OP_LDC2_W)
        load_constant(t, instruction);
    else if (opcode >= OP_IALOAD && opcode <= OP_SALOAD)
        load_element(t, element_types[opcode - OP_IALOAD]);
    else if (opcode >= OP_IASTORE && opcode <= OP_SASTORE)
        store_element(t, element_types[opcode - OP_IASTORE]);
    else if (opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD)
        access_field(t, instruction);
    else if (opcode == OP_NEW)
        new_object(t, instruction);
    else if (opcode == OP_NEWARRAY)
        new_primitive_array(t, instruction);
    else if (opcode == OP_ANEWARRAY)
        new_object_array(t, instruction);
    else if (opcode == OP_MULTIANEWARRAY)
        new_multi_array(t, instruction);
    else if (opcode == OP_ARRAYLENGTH)
        push(t, compute(t, IR_ARRAY_LENGTH, KIND_INT, pop_non_null(t), NULL));
    else if (opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF)
        test_type(t, instruction);
    else if (opcode == OP_MONITORENTER || opcode == OP_MONITOREXIT)
        emit(t, opcode == OP_MONITORENTER ? IR_LOCK : IR_UNLOCK, pop_non_null(t), NULL);
    else
        return false;
    return true;
}
