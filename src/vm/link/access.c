#include "link/access.h"

#include "link/resolve.h"
#include "runtime/exception.h"

/* A hidden class names only types from its call site's descriptors, which need no access. */
bool may_access_class(const struct class *user, const struct class *class)
{
    return (class->flags & ACC_PUBLIC) || user->is_hidden || class_same_package(user, class);
}

static bool lists_member(const struct class *host, const struct class *class)
{
    for (unsigned i = 0; i < host->nest_members.count; i++) {
        if (host->nest_members.refs[i]->name == class->name)
            return class_same_package(host, class);
    }
    return false;
}

/* A class whose claim to a nest does not hold is its own host. NULL if that cannot be told now. */
static struct class *nest_host(struct thread *thread, struct class *class)
{
    if (!class->nest_host_ref)
        return class;
    if (class->nest_host)
        return class->nest_host;
    struct class *host = resolve_class(thread, class->nest_host_ref);
    if (!host && (thread->is_peeking || exception_is(thread, "java/lang/VirtualMachineError")))
        return NULL;
    exception_clear(thread);
    class->nest_host = host && lists_member(host, class) ? host : class;
    return class->nest_host;
}

static bool are_nestmates(struct thread *thread, struct class *a, struct class *b)
{
    const struct class *host = nest_host(thread, a);
    return host && host == nest_host(thread, b);
}

bool may_access_member(struct thread *thread, struct class *user, const struct class *named,
                       struct class *owner, uint16_t flags)
{
    if ((flags & ACC_PUBLIC) || user == owner)
        return true;
    user = class_acting_for(user);
    if (flags & ACC_PRIVATE)
        return user == owner || are_nestmates(thread, user, owner);
    if (class_same_package(user, owner))
        return true;
    if (!(flags & ACC_PROTECTED) || !class_is_subclass(user, owner))
        return false;
    return (flags & ACC_STATIC) || class_is_subclass(named, user) || class_is_subclass(user, named);
}
