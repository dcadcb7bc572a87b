/* The row "analyse_stack": turns stack code into typed three-address code. */
#include "jit/stack/translator.h"
#include "jit/variables.h"
#include "jit/x86_64/abi.h"

static struct ir_value **receive_parameters(struct translator *t)
{
    const struct method *method = t->unit->method;
    unsigned count = ir_argument_count(method);
    struct argument_cursor cursor = {0};
    struct ir_value **parameters = ARENA_NEW(&t->graph->arena, struct ir_value *, count + 1);
    for (unsigned i = 0; i < count; i++) {
        enum ir_kind kind = ir_argument_kind(method, i);
        struct ir_insn *insn = emit(t, IR_PARAMETER, NULL, NULL);
        insn->offset = (int32_t)abi_next_position(&cursor, kind);
        insn->is_non_null = i == 0 && !(method->flags & ACC_STATIC);
        parameters[i] = give_result(t, insn, kind);
    }
    return parameters;
}

/* Takes the lock of a synchronized method, and goes on under a handler that releases it. */
static struct ir_value *lock(struct translator *t, struct ir_value **parameters)
{
    const struct method *method = t->unit->method;
    struct ir_value *object = parameters[0];
    if (method->flags & ACC_STATIC)
        object =
            emit_load(t, TYPE_REFERENCE, emit_link(t, new_link(t, LINK_MIRROR, NULL)), NULL, 1, 0);
    emit(t, IR_LOCK, object, NULL);

    struct ir_block *body = add_block(t, t->block);
    struct ir_block *landing = add_block(t, body);
    emit_jump(t, body);

    t->block = t->unit->landings[method->handler_count] = landing;
    landing->is_landing = landing->is_cold = true;
    struct ir_value *exception = compute(t, IR_CATCH, KIND_REF, NULL, NULL);
    emit(t, IR_UNLOCK, object, NULL);
    emit(t, IR_THROW, exception, NULL);

    t->block = body;
    VECTOR_ADD(&t->graph->arena, body->landings, landing);
    return object;
}

static void unlock(struct translator *t, struct ir_value *object)
{
    struct ir_block *unguarded = ir_new_block(t->graph, t->block);
    emit_jump(t, unguarded);
    t->block = unguarded;
    emit(t, IR_UNLOCK, object, NULL);
}

static void translate_method(struct translator *t)
{
    struct compilation *unit = t->unit;
    struct ir_value **parameters = receive_parameters(t);
    struct ir_value *locked = unit->method->flags & ACC_SYNCHRONIZED ? lock(t, parameters) : NULL;

    struct activation activation = {.method = unit->method, .code = unit->bytecode};
    struct ir_value *result = unit->native ? call_native(t, unit->method, unit->native, parameters)
                                           : translate_body(t, &activation, parameters);
    if (locked)
        unlock(t, locked);
    emit(t, IR_RETURN, result, NULL);
}

bool jit_analyse_stack(struct compilation *unit)
{
    struct graph *graph = &unit->graph;
    unit->landings = ARENA_NEW(&graph->arena, struct ir_block *, unit->method->handler_count + 1);
    struct translator t = {.unit = unit, .graph = graph, .block = ir_new_block(graph, NULL)};
    translate_method(&t);
    if (t.error)
        return jit_refuse(unit, t.error);
    if (must_stop(&t))
        return jit_refuse_size(unit, "its operand stack is too deep for too long");

    ir_connect_blocks(graph);
    EACH_BLOCK(block, graph) {
        if (!block->last)
            ir_insert(block, NULL, ir_new_insn(graph, IR_UNREACHABLE, 0));
    }
    split_variables(graph);
    propagate_copies(graph);
    remove_dead_code(graph);
    return true;
}
