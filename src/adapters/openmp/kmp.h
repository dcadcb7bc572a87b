/* What libomp's tool interface does not tell: the function of a region or task, a task's priority,
 * whether it is part of a taskloop, and which tasks are libomp's own. We learn that from the calls
 * that begin a region and allocate a task, and from the task's descriptor, all of which are fixed
 * between compiler and runtime. */
#ifndef OPENMP_KMP_H
#define OPENMP_KMP_H

#include "construct.h"

/* `runtime_code` is any address in libomp's code. */
void kmp_start(const void *runtime_code);

/* The task that this thread has just allocated is a target's, or the pattern of a taskloop. */
void kmp_note_directive(enum directive directive);

/* Completes the key of a new task, which the tool knows as `tool_data`, and returns its construct.
 * The key's function is the place that creates the task, and stays so if no more is known. NULL for
 * a task that is not the program's. */
const struct construct *kmp_task_construct(const void *tool_data, struct construct_key key);

/* The construct of a region, which this thread begins with a call that returns to `place`. NULL for
 * the team of libomp's helper threads. */
struct construct *kmp_region_construct(const void *place, enum directive directive);

#endif
