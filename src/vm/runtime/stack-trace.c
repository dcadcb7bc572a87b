#include "runtime/stack-trace.h"

#include "gc/alloc.h"
#include "jit/jit.h"
#include "load/loader.h"

#define MAX_FRAMES 1024

struct capture {
    const struct class *throwable; /* NULL once its frames have been passed. */
    size_t count;
    struct trace_frame frames[MAX_FRAMES];
};

static bool is_making(const struct method *method, const struct class *throwable)
{
    return throwable && class_is_subclass(throwable, method->owner) &&
           (symbol_is(method->name, "<init>") || symbol_is(method->name, "fillInStackTrace") ||
            symbol_is(method->name, "captureStack"));
}

static bool is_hidden(const struct method *method)
{
    const struct class *owner = method->owner;
    return owner->is_hidden || (owner->loader == &boot_loader && (method->flags & ACC_PRIVATE) &&
                                symbol_is(method->name, "runThread"));
}

static bool note_frame(struct method *method, int offset, void *context)
{
    struct capture *capture = context;
    if (is_hidden(method) || is_making(method, capture->throwable))
        return true;
    capture->throwable = NULL;
    capture->frames[capture->count++] = (struct trace_frame){method, offset};
    return capture->count < MAX_FRAMES;
}

struct array *stack_trace_capture(struct thread *thread, const struct class *throwable)
{
    struct capture capture;
    capture.throwable = throwable;
    capture.count = 0;
    jit_visit_frames(thread, note_frame, &capture);
    struct array *trace = array_new_primitive(thread, TYPE_LONG, capture.count * LONGS_PER_FRAME);
    if (trace)
        memcpy(trace->data, capture.frames, capture.count * sizeof(struct trace_frame));
    return trace;
}
