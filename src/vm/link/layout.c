/* Where fields lie. References come first and then the others from the widest down, so that none
 * needs padding. */
#include "link/linking.h"
#include "util/memory.h"

struct layout {
    struct class *class;
    unsigned static_flag; /* ACC_STATIC or 0: which fields it places. */
    uint32_t size;
};

/* Places the references if `width` is 0, and else the primitive fields of that width. Returns how
 * many there are. */
static uint32_t place_fields(struct layout *layout, unsigned width)
{
    uint32_t count = 0;
    for (unsigned i = 0; i < layout->class->field_count; i++) {
        struct field *field = &layout->class->fields[i];
        unsigned size = type_size(field->type.kind);
        if ((field->flags & ACC_STATIC) != layout->static_flag ||
            (field->type.kind == TYPE_REFERENCE ? 0 : size) != width)
            continue;
        field->offset = layout->size;
        layout->size += size;
        count++;
    }
    return count;
}

/* Returns the number of references. */
static uint32_t place_all(struct layout *layout)
{
    uint32_t references = place_fields(layout, 0);
    for (unsigned width = 8; width > 0; width /= 2)
        place_fields(layout, width);
    layout->size = align_up(layout->size, OBJECT_ALIGNMENT);
    return references;
}

static void lay_out_statics(struct class *class)
{
    struct layout layout = {class, ACC_STATIC, 0};
    uint32_t references = place_all(&layout);
    class->statics = arena_alloc(&class->arena, layout.size);
    class->static_reference_count = references;
}

static void lay_out_instances(struct class *class)
{
    static const struct vtable root = {.instance_size = sizeof(struct object)};
    const struct vtable *inherited = class->super ? class->super->vtable : &root;
    struct vtable *vtable = class->vtable;
    struct layout layout = {class, 0, inherited->instance_size};
    uint32_t own = place_all(&layout);
    vtable->instance_size = layout.size;
    vtable->reference_count = inherited->reference_count + own;
    vtable->reference_offsets = inherited->reference_offsets;
    if (own == 0)
        return;

    uint32_t *offsets = ARENA_NEW(&class->arena, uint32_t, vtable->reference_count);
    for (uint32_t i = 0; i < inherited->reference_count; i++)
        offsets[i] = inherited->reference_offsets[i];
    for (uint32_t i = 0; i < own; i++)
        offsets[inherited->reference_count + i] =
            inherited->instance_size + i * sizeof(struct object *);
    vtable->reference_offsets = offsets;
}

static void lay_out_elements(struct class *class)
{
    struct vtable *vtable = class->vtable;
    vtable->component = class->component;
    vtable->instance_size = ARRAY_DATA_OFFSET;
    vtable->element_size = type_size(class->component->kind);
    vtable->has_reference_elements = !class_is_primitive(class->component);
}

bool set_field_offsets(struct linkage *linkage)
{
    struct class *class = linkage->class;
    lay_out_statics(class);
    if (class_is_array(class))
        lay_out_elements(class);
    else
        lay_out_instances(class);
    return true;
}
