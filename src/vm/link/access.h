/* Access control (JVMS 5.4.4). A hidden class has the rights of its host. */
#ifndef VM_LINK_ACCESS_H
#define VM_LINK_ACCESS_H

#include "classfile/class.h"

static inline struct class *class_acting_for(struct class *class)
{
    return class->host ? class->host : class;
}

bool may_access_class(const struct class *user, const struct class *class);

/* `named` is the class through which `user` refers to the member. It may load the hosts of their
 * nests; if it cannot for lack of memory or stack, it returns false with that error pending. */
bool may_access_member(struct thread *thread, struct class *user, const struct class *named,
                       struct class *owner, uint16_t flags);

#endif
