#include "verify/verify.h"

#include "timing/timing.h"
#include "verify/verifier.h"

static bool verify_with(struct thread *thread, const struct method *method,
                        void (*driver)(struct verifier *v))
{
    struct verifier v = {
        .thread = thread,
        .method = method,
        .class = method->owner,
        .known = verify_known_names(),
        .this_type = vtype_named(method->owner->name),
    };
    verify_static_constraints(&v);
    frame_enter_method(&v);
    if (!v.failed) {
        v.frames = ARENA_NEW(&v.arena, struct frame *, method->code_length);
        driver(&v);
    }
    arena_free(&v.arena);
    return !v.failed;
}

/* Stack maps were optional in Java 6, so its classes get a second chance (JVMS 4.10). */
static bool may_fall_back(struct thread *thread, const struct class *class)
{
    const char *error = exception_class_name(thread);
    return class->major_version == JAVA_6 && (!strcmp(error, "java/lang/VerifyError") ||
                                              !strcmp(error, "java/lang/ClassFormatError"));
}

static bool verify_code(struct thread *thread, const struct method *method)
{
    if (method->owner->major_version >= JAVA_6) {
        if (verify_with(thread, method, verify_by_type_checking))
            return true;
        if (!may_fall_back(thread, method->owner))
            return false;
        exception_clear(thread);
    }
    return verify_with(thread, method, verify_by_inference);
}

/* Two threads may verify one method at once, and come to the same answer. A hidden class is the
 * VM's own work, which uses its host's private members in ways that the rules forbid. */
bool verify_method(struct thread *thread, struct method *method)
{
    if (method->verified || !method->code || method->owner->is_hidden)
        return true;
    if (!verify_code(thread, method))
        return false;
    method->verified = true;
    return true;
}

bool verify_class(struct thread *thread, struct class *class)
{
    RT_TIMING_ZONE(RT_TIMING_JIT_TYPECHECK);
    for (unsigned i = 0; i < class->method_count; i++) {
        if (!verify_method(thread, &class->methods[i]))
            return false;
    }
    return true;
}
