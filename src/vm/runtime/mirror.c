#include "runtime/mirror.h"

#include "gc/alloc.h"
#include "load/loader.h"
#include "runtime/known.h"

struct object *class_mirror(struct thread *thread, struct class *class)
{
    struct object *earlier = class->mirror;
    if (earlier)
        return earlier;
    struct object *mirror = object_new(thread, known.class);
    if (!mirror)
        return NULL;
    OBJECT_FIELD(mirror, struct class *, known.class_vm_class) = class;
    OBJECT_FIELD(mirror, struct object *, known.class_class_loader) = class->loader->object;
    return atomic_compare_exchange_strong(&class->mirror, &earlier, mirror) ? mirror : earlier;
}

struct class *mirror_class(const struct object *mirror)
{
    return OBJECT_FIELD(mirror, struct class *, known.class_vm_class);
}
