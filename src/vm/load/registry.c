/* All loaders and classes, which are roots of the collector. */
#include "load/loader.h"
#include "runtime/known.h"
#include "util/memory.h"

#include <pthread.h>

struct loader boot_loader;

/* Guards `classes`, the chain of loaders, and the vmLoader field of each ClassLoader. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct list classes;

void class_register(struct class *class)
{
    pthread_mutex_lock(&lock);
    list_add(&classes, class);
    pthread_mutex_unlock(&lock);
}

struct loader *loader_of(struct object *object)
{
    if (!object)
        return &boot_loader;
    pthread_mutex_lock(&lock);
    struct loader **place = &OBJECT_FIELD(object, struct loader *, known.loader_vm_loader);
    if (!*place) {
        struct loader *loader = vm_calloc(1, sizeof *loader);
        *loader = (struct loader){object, boot_loader.next};
        boot_loader.next = *place = loader;
    }
    struct loader *loader = *place;
    pthread_mutex_unlock(&lock);
    return loader;
}

void classes_visit_roots(root_visitor *visit, void *context)
{
    for (struct loader *loader = boot_loader.next; loader; loader = loader->next)
        visit(&loader->object, context);
    for (size_t i = 0; i < classes.count; i++) {
        struct class *class = classes.items[i];
        visit((struct object **)&class->mirror, context);
        for (uint32_t k = 0; k < class->static_reference_count; k++)
            visit((struct object **)class->statics + k, context);
    }
}
