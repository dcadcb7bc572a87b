#ifndef VM_JIT_FACTS_H
#define VM_JIT_FACTS_H

#include "jit/ir.h"

/* Removes the null, zero and bounds checks that are proven to pass. It tries harder in loops. */
void remove_redundant_checks(struct graph *graph);

#endif
