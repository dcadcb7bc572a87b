#include "jit/intervals.h"

#include "jit/x86_64/abi.h"

#define ITERATIONS_PER_LOOP 8
#define DEEPEST_WEIGHED_LOOP 6
#define COLD_WEIGHT (1.0 / 32)

/* Sums over the instructions before a given one. */
struct totals {
    double call_weight;
    uint32_t stops; /* The instructions that may call the runtime and go on. */
};

struct builder {
    struct graph *graph;
    struct lifetimes lifetimes;
    struct totals *before;         /* By instruction. */
    const struct ir_block **guard; /* By value: the last block whose handlers need it. */
};

static double frequency(const struct ir_block *block)
{
    double weight = block->is_cold ? COLD_WEIGHT : 1;
    for (uint32_t i = 0; i < block->loop_depth && i < DEEPEST_WEIGHED_LOOP; i++)
        weight *= ITERATIONS_PER_LOOP;
    return weight;
}

static struct interval *interval_of(const struct builder *builder, const struct ir_value *value)
{
    return &builder->lifetimes.intervals[value->id];
}

/* Ranges are added from the end of the method towards its start. */
static void add_range(struct builder *builder, const struct ir_value *value, uint32_t from,
                      uint32_t to)
{
    struct interval *interval = interval_of(builder, value);
    struct range *first = interval->ranges;
    if (first && to >= first->from) {
        first->from = from < first->from ? from : first->from;
        return;
    }
    interval->ranges = ARENA_NEW(&builder->graph->arena, struct range, 1);
    *interval->ranges = (struct range){from, to, first};
    if (!first)
        interval->end = to;
}

static void add_definition(struct builder *builder, const struct ir_block *block,
                           const struct ir_insn *insn)
{
    struct interval *interval = interval_of(builder, insn->result);
    uint32_t position = 2 * insn->number + 1;
    if (!interval->ranges || interval->ranges->from > position)
        add_range(builder, insn->result, position, position + 1);
    else if (builder->guard[insn->result->id] != block)
        interval->ranges->from = position;

    if (insn->operand_count == 0 || (ir_traits[insn->op] & CALLS))
        return;
    const struct ir_value *source = insn->operands[insn->op == IR_SELECT ? 3 : 0];
    if (!ir_is_tracked(source) || source == insn->result)
        return;
    interval->relative = source;
    if (insn->op == IR_MOVE && !interval_of(builder, source)->relative)
        interval_of(builder, source)->relative = insn->result;
}

static void add_block(struct builder *builder, const struct ir_block *block)
{
    uint32_t start = 2 * block->first->number;
    uint32_t end = 2 * block->last->number + 2;
    VECTOR_EACH(successor, block->successors) {
        VECTOR_EACH(value, (*successor)->live_in)
            add_range(builder, *value, start, end);
    }
    VECTOR_EACH(landing, block->landings) {
        VECTOR_EACH(value, (*landing)->live_in) {
            add_range(builder, *value, start, end);
            builder->guard[(*value)->id] = block;
            interval_of(builder, *value)->needs_slot = true;
        }
    }

    double weight = frequency(block);
    EACH_INSN_BACKWARDS(insn, block) {
        if (ir_is_tracked(insn->result)) {
            add_definition(builder, block, insn);
            interval_of(builder, insn->result)->definition_weight += weight;
        }
        for (unsigned i = 0; i < insn->operand_count; i++) {
            if (!ir_is_tracked(insn->operands[i]))
                continue;
            add_range(builder, insn->operands[i], start, 2 * insn->number + 1);
            interval_of(builder, insn->operands[i])->use_weight += weight;
        }
    }
}

static void prefer(struct builder *builder, const struct ir_value *value, unsigned position)
{
    if (ir_is_tracked(value) && interval_of(builder, value)->preferred_register == NO_REGISTER)
        interval_of(builder, value)->preferred_register = (int8_t)abi_register_at(position);
}

static void note_arguments(struct builder *builder, const struct ir_insn *call)
{
    struct argument_cursor cursor = {.stack = call->op == IR_CALL_C ? call->operand_count : 0};
    for (unsigned i = 0; call->op == IR_CALL && i < abi_argument_count(call); i++)
        prefer(builder, call->operands[i], abi_next_position(&cursor, call->operands[i]->kind));
    if (cursor.stack > builder->lifetimes.argument_slots)
        builder->lifetimes.argument_slots = cursor.stack;
}

static void number_instructions(struct builder *builder)
{
    VECTOR(struct totals) before = {0};
    struct totals sum = {0};
    EACH_BLOCK(block, builder->graph) {
        EACH_INSN(insn, block) {
            insn->number = before.count;
            VECTOR_ADD(&builder->graph->arena, before, sum);
            sum.stops += (ir_traits[insn->op] & (SLOW | CALLS)) != 0;
            if (insn->op == IR_PARAMETER)
                prefer(builder, insn->result, insn->offset);
            if (ir_traits[insn->op] & CALLS) {
                sum.call_weight += frequency(block);
                note_arguments(builder, insn);
            }
        }
    }
    builder->lifetimes.position_count = 2 * before.count;
    VECTOR_ADD(&builder->graph->arena, before, sum);
    builder->before = before.items;
}

/* A range lives through the instructions of which it covers both positions. */
static void weigh_calls(const struct builder *builder, struct interval *interval)
{
    for (const struct range *range = interval->ranges; range; range = range->next) {
        const struct totals *first = &builder->before[(range->from + 1) / 2];
        const struct totals *past = &builder->before[range->to / 2];
        if (past <= first)
            continue;
        interval->call_weight += past->call_weight - first->call_weight;
        interval->needs_slot |= past->stops != first->stops;
    }
}

struct lifetimes find_lifetimes(struct graph *graph)
{
    uint32_t count = graph->values.count;
    struct builder builder = {
        .graph = graph,
        .lifetimes.intervals = ARENA_NEW(&graph->arena, struct interval, count),
        .guard = ARENA_NEW(&graph->arena, const struct ir_block *, count),
    };
    for (uint32_t i = 0; i < count; i++) {
        builder.lifetimes.intervals[i].value = graph->values.items[i];
        builder.lifetimes.intervals[i].preferred_register = NO_REGISTER;
    }

    ir_find_liveness(graph);
    number_instructions(&builder);
    for (block_vector blocks = ir_list_blocks(graph); blocks.count;)
        add_block(&builder, VECTOR_POP(blocks));
    for (uint32_t i = 0; i < count; i++)
        weigh_calls(&builder, &builder.lifetimes.intervals[i]);
    return builder.lifetimes;
}
