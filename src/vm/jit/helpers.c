#include "jit/helpers.h"

#include "gc/alloc.h"
#include "jit/link.h"
#include "jit/null-message.h"
#include "runtime/exception.h"
#include "runtime/monitor.h"

static void out_of_bounds(struct thread *thread, const struct array *array, int32_t index)
{
    throw_array_index(thread, index, array->length);
}

static void not_implemented(struct thread *thread, const struct object *receiver,
                            const struct class *interface)
{
    throw_not_implemented(thread, object_class(receiver), interface);
}

static void check_store(struct thread *thread, const struct object *array,
                        const struct object *element)
{
    if (!class_is_subtype(object_class(element), object_vtable(array)->component))
        throw_array_store(thread, object_class(element));
}

static int32_t instance_of(struct thread *thread, const struct object *object, struct link *link)
{
    /* Resolving may move the object, but not its vtable. */
    const struct vtable *vtable = object_vtable(object);
    if (!link->value && !link_resolve(thread, link))
        return false;
    if (!class_is_subtype(vtable->class, (const struct class *)link->value))
        return false;
    atomic_store_explicit(&link->last_instance, (uintptr_t)vtable, memory_order_relaxed);
    return true;
}

static void check_cast(struct thread *thread, const struct object *object, struct link *link)
{
    const struct class *class = object_class(object);
    if (!instance_of(thread, object, link) && !exception_pending(thread))
        throw_class_cast(thread, class, (const struct class *)link->value);
}

union value helper_new_multi_array(struct thread *thread, union value *args)
{
    int32_t lengths[MAX_ARRAY_DIMENSIONS];
    for (int i = 0; i < args[1].i; i++)
        lengths[i] = args[2 + i].i;
    struct class *class = (struct class *)args[0].j;
    return (union value){.array = array_new_multi(thread, class, args[1].i, lengths)};
}

uintptr_t helper_address(enum helper helper)
{
    typedef void any_function(void);
    static any_function *const functions[HELPER_COUNT] = {
        [HELPER_THROW] = (any_function *)throw_object,
        [HELPER_NULL_POINTER] = (any_function *)throw_explained_null_pointer,
        [HELPER_DIVISION_BY_ZERO] = (any_function *)throw_division_by_zero,
        [HELPER_STACK_OVERFLOW] = (any_function *)throw_stack_overflow,
        [HELPER_OUT_OF_BOUNDS] = (any_function *)out_of_bounds,
        [HELPER_NOT_IMPLEMENTED] = (any_function *)not_implemented,
        [HELPER_CHECK_STORE] = (any_function *)check_store,
        [HELPER_CHECK_CAST] = (any_function *)check_cast,
        [HELPER_INSTANCE_OF] = (any_function *)instance_of,
        [HELPER_NEW] = (any_function *)object_new,
        [HELPER_NEW_ARRAY] = (any_function *)array_new,
        [HELPER_LOCK] = (any_function *)monitor_enter,
        [HELPER_UNLOCK] = (any_function *)monitor_exit,
        [HELPER_LINK] = (any_function *)link_resolve,
        [HELPER_POLL] = (any_function *)safepoint_poll,
    };
    return (uintptr_t)functions[helper];
}
