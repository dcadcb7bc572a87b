/* The passes that turn the variables of the bytecode into values worth allocating. */
#ifndef VM_JIT_VARIABLES_H
#define VM_JIT_VARIABLES_H

#include "jit/ir.h"

/* Gives each unrelated use of a variable a value of its own, and each value a definition on every
 * path to its uses. */
void split_variables(struct graph *graph);

/* Replaces a value that is only ever a copy with its original. */
void propagate_copies(struct graph *graph);

/* Leaves the counts of references up to date. */
void remove_dead_code(struct graph *graph);

#endif
