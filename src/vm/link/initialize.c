/* Class initialisation, step by step as in JVMS 5.5. */
#include "link/linker.h"

#include "load/loader.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/settings.h"
#include "runtime/strings.h"
#include "timing/timing.h"
#include "verify/verify.h"

/* Guards each class's `initializer`, and the changes of its state past CLASS_LINKED. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;

static void wait_for_initializer(struct thread *thread, const struct class *class)
{
    thread_block(thread);
    pthread_mutex_lock(&lock);
    while (class->state == CLASS_INITIALIZING)
        pthread_cond_wait(&finished, &lock);
    pthread_mutex_unlock(&lock);
    thread_unblock(thread);
}

/* Returns the state that it found, once no other thread is at work on the class. If that is
 * CLASS_LINKED, the work is now this thread's. */
static enum class_state claim(struct thread *thread, struct class *class)
{
    pthread_mutex_lock(&lock);
    enum class_state found = class->state;
    if (found == CLASS_LINKED) {
        class->initializer = thread;
        class->state = CLASS_INITIALIZING;
    }
    bool is_busy = found == CLASS_INITIALIZING && class->initializer != thread;
    pthread_mutex_unlock(&lock);
    if (!is_busy)
        return found;
    wait_for_initializer(thread, class);
    return class->state;
}

static void finish(struct class *class, enum class_state state)
{
    pthread_mutex_lock(&lock);
    class->initializer = NULL;
    class->state = state;
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&lock);
}

static bool set_constant_value(struct thread *thread, const struct field *field)
{
    const struct constant *constant = &field->owner->constants[field->constant_value];
    void *place = field_static_address(field);
    if (field->type.kind == TYPE_BOOLEAN) {
        *(uint8_t *)place = constant->int_value & 1;
    } else if (field->type.kind != TYPE_REFERENCE) {
        /* On a little-endian machine, the first bytes of an int are its narrowed value. */
        memcpy(place, &constant->long_value, type_size(field->type.kind));
    } else {
        struct object **literal = string_literal(thread, constant->symbol);
        if (!literal)
            return false;
        *(struct object **)place = *literal;
    }
    return true;
}

static bool set_constant_values(struct thread *thread, const struct class *class)
{
    for (unsigned i = 0; i < class->field_count; i++) {
        if (class->fields[i].constant_value && !set_constant_value(thread, &class->fields[i]))
            return false;
    }
    return true;
}

static bool has_default_method(const struct class *interface)
{
    for (unsigned i = 0; i < interface->method_count; i++) {
        if (!(interface->methods[i].flags & (ACC_ABSTRACT | ACC_STATIC)))
            return true;
    }
    return false;
}

/* Depth first, and each interface after its own superinterfaces. */
static bool initialize_interfaces(struct thread *thread, const struct class *class,
                                  struct map *seen)
{
    for (unsigned i = 0; i < class->interface_count; i++) {
        struct class *interface = class->interfaces[i];
        void **slot = map_slot(seen, interface, NULL);
        if (*slot)
            continue;
        *slot = interface;
        if (!thread_check_stack(thread) || !initialize_interfaces(thread, interface, seen) ||
            (has_default_method(interface) && !class_initialize(thread, interface)))
            return false;
    }
    return true;
}

static bool initialize_supertypes(struct thread *thread, const struct class *class)
{
    if (class_is_interface(class) || !class->super)
        return true;
    struct map seen = {0};
    bool done =
        class_initialize(thread, class->super) && initialize_interfaces(thread, class, &seen);
    map_free(&seen);
    return done;
}

static bool run_initializer(struct thread *thread, const struct class *class)
{
    struct method *method = class_declared_method(class, symbol_of("<clinit>"), symbol_of("()V"));
    if (!method || !(method->flags & ACC_STATIC))
        return true;
    call_method(thread, method, NULL);
    if (!exception_pending(thread))
        return true;
    return exception_is(thread, "java/lang/Error")
               ? false
               : throw_with_cause(thread, "java/lang/ExceptionInInitializerError", NULL);
}

bool class_verify(struct thread *thread, struct class *class)
{
    if (class->is_verified || class->loader == &boot_loader || vm_settings.skip_verification)
        return true;
    if (!thread_check_stack(thread) || (class->super && !class_verify(thread, class->super)))
        return false;
    for (unsigned i = 0; i < class->interface_count; i++) {
        if (!class_verify(thread, class->interfaces[i]))
            return false;
    }
    if (!verify_class(thread, class))
        return false;
    class->is_verified = true;
    return true;
}

bool class_initialize(struct thread *thread, struct class *class)
{
    if (class_is_initialized(class))
        return true;
    if (!thread_check_stack(thread) || !class_link(thread, class) || !class_verify(thread, class))
        return false;

    enum class_state found = claim(thread, class);
    if (found == CLASS_FAILED)
        return throw_error(thread, "java/lang/NoClassDefFoundError",
                           "Could not initialize class %s", class_display_name(class).text);
    if (found != CLASS_LINKED)
        return true;

    TIMING_ZONE(TIMER_INITIALIZE);
    TIMING_CLASS_SUBJECT(vm_timer_base + TIMER_INITIALIZE, class);
    bool done = set_constant_values(thread, class) && initialize_supertypes(thread, class) &&
                run_initializer(thread, class);
    finish(class, done ? CLASS_INITIALIZED : CLASS_FAILED);
    return done;
}
