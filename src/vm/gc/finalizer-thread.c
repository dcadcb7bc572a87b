/* The daemon thread that calls finalize(). */
#include "gc/finalizer.h"
#include "runtime/call.h"
#include "runtime/exception.h"

static void run_finalizers(struct thread *thread)
{
    for (;;) {
        union value object = {.ref = finalizers_take(thread)};
        PROTECT(thread, object.ref);
        /* If the heap has no room for its Thread yet, finalizers are all the more needed. */
        if (!thread->java_thread && !thread_adopt(thread, "Finalizer", true))
            exception_clear(thread);
        call_virtual(thread, "finalize", "()V", &object);
        exception_clear(thread);
        finalizers_note_finished();
    }
}

bool finalizer_watch(struct thread *thread, struct object *object)
{
    finalizers_add(object);
    if (finalizers_set_used(true) || thread_spawn(thread, NULL, true, 0, run_finalizers))
        return true;
    finalizers_set_used(false);
    return false;
}
