/* Stack traces. Capturing one notes only methods and offsets; names and lines are found when a
 * program asks for them. */
#ifndef VM_RUNTIME_STACK_TRACE_H
#define VM_RUNTIME_STACK_TRACE_H

#include "classfile/class.h"

/* A backtrace is a long[] that holds these. */
struct trace_frame {
    const struct method *method;
    int64_t offset;
};

#define LONGS_PER_FRAME (sizeof(struct trace_frame) / sizeof(int64_t))

/* The value of Throwable.backtrace. Unless `throwable` is NULL, the frames that are making an
 * instance of that class are left out. */
struct array *stack_trace_capture(struct thread *thread, const struct class *throwable);

#endif
