/* The "link" rows of the table. */
#include "link/linker.h"

#include "jit/jit.h"
#include "link/linking.h"
#include "link/resolve.h"
#include "runtime/exception.h"
#include "timing/timing.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const struct {
    int timer;
    bool (*run)(struct linkage *linkage);
} phases[] = {
    {RT_TIMING_LINK_C_VFTBL, compute_vtable_length},
    {RT_TIMING_LINK_ABSTRACT, handle_abstract_methods},
    {RT_TIMING_LINK_C_IFTBL, compute_itable},
    {RT_TIMING_LINK_F_VFTBL, fill_vtable},
    {RT_TIMING_LINK_OFFSETS, set_field_offsets},
    {RT_TIMING_LINK_F_IFTBL, fill_itable},
    {RT_TIMING_LINK_FINALIZER, set_finalizer},
    {RT_TIMING_LINK_SUBCLASS, set_subclass_indices},
};

static bool link_supertypes(struct thread *thread, const struct class *class)
{
    RT_TIMING_ZONE(RT_TIMING_LINK_RESOLVE);
    for (unsigned i = 0; i < class->interface_count; i++) {
        if (!class_link(thread, class->interfaces[i]))
            return false;
    }
    return !class->super || class_link(thread, class->super);
}

static bool run_phases(struct linkage *linkage)
{
    RT_TIMING_ZONE(phases[0].timer);
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        if (i > 0)
            RT_TIMING_NEXT(phases[i].timer);
        if (!phases[i].run(linkage))
            return false;
    }
    return true;
}

static bool build_tables(struct thread *thread, struct class *class)
{
    struct linkage linkage = {.thread = thread, .class = class};
    pthread_mutex_lock(&lock);
    if (!class_is_linked(class) && run_phases(&linkage))
        class->state = CLASS_LINKED;
    pthread_mutex_unlock(&lock);
    list_free(&linkage.interfaces);
    arena_free(&linkage.scratch);
    return class_is_linked(class);
}

/* This spares the unwinder from loading a class just when the stack or the heap has run out. It may
 * run a Java loader, so it comes last, once the class is usable. An error is left for the handler's
 * first use to raise. */
static void resolve_exception_classes(struct thread *thread, const struct class *class)
{
    RT_TIMING_ZONE(RT_TIMING_LINK_EXCEPTS);
    for (unsigned i = 0; i < class->method_count; i++) {
        const struct method *method = &class->methods[i];
        for (unsigned k = 0; k < method->handler_count; k++) {
            struct class_ref *caught = method->handlers[k].catch_type;
            if (caught && !resolve_class(thread, caught))
                exception_clear(thread);
        }
    }
}

bool class_link(struct thread *thread, struct class *class)
{
    if (class_is_linked(class))
        return true;
    if (!thread_check_stack(thread))
        return false;
    RT_TIMING_ZONE(RT_TIMING_LINK_TOTAL);
    TIMING_CLASS_SUBJECT(RT_TIMING_LINK_TOTAL, class);
    if (!link_supertypes(thread, class) || !build_tables(thread, class))
        return false;
    resolve_exception_classes(thread, class);
    return true;
}
