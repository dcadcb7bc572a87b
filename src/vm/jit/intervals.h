/* The lifetimes of values, over the instructions in the order of their blocks. Instruction n reads
 * its operands at position 2n and writes its result at 2n + 1. */
#ifndef VM_JIT_INTERVALS_H
#define VM_JIT_INTERVALS_H

#include "jit/ir.h"

struct range {
    uint32_t from;
    uint32_t to; /* The first position past it. */
    struct range *next;
};

/* Weights are estimates of how often something happens in one call of the method. */
struct interval {
    struct ir_value *value;
    struct range *ranges; /* Ascending. NULL if the value never occurs. */
    uint32_t end;

    double use_weight;
    double definition_weight;
    double call_weight; /* Of the calls that it lives through. */
    bool needs_slot;    /* Even in a register: the runtime may be called while it lives. */

    int8_t preferred_register;
    const struct ir_value *relative; /* Sharing its register would spare a move. */
};

struct lifetimes {
    struct interval *intervals; /* By value. */
    uint32_t position_count;
    uint32_t argument_slots; /* The most words that a call passes in memory. */
};

struct lifetimes find_lifetimes(struct graph *graph);

#endif
