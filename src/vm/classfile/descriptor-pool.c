/* Descriptors and class references. While the file is read, descriptors are only checked and
 * collected. Then each class that it names gets one class_ref, all parsed descriptors get one block
 * of memory, and each is parsed when the first member or constant asks for it. */
#include "classfile/parser.h"

/* In javac's output, about one pool entry in this many is a descriptor, and one a class name. */
#define CONSTANTS_PER_DESCRIPTOR 6

struct pooled_descriptor {
    const struct symbol *text;
    unsigned parameter_count;
    unsigned parameter_slots;
    size_t first_ref; /* Where its references start in `ref_queue`. */
    void *parsed;     /* A struct type or a struct method_type. */
    bool is_parsed;
};

bool descriptor_pool_open(struct parser *parser)
{
    /* The size of the constant pool comes next in the file. */
    struct parser ahead = *parser;
    size_t expected = read_count(&ahead, 1) / CONSTANTS_PER_DESCRIPTOR + 1;
    map_reserve(&parser->descriptors.by_text, expected);
    map_reserve(&parser->descriptors.class_refs, expected);
    return true;
}

void descriptor_pool_close(struct descriptor_pool *pool)
{
    arena_free(&pool->scratch);
    map_free(&pool->by_text);
    list_free(&pool->entries);
    map_free(&pool->class_refs);
    list_free(&pool->ref_queue);
}

static bool is_method(const struct symbol *text)
{
    return text->text[0] == '(';
}

/* Checks the syntax, and counts a method's parameters. */
static bool measure(struct pooled_descriptor *entry)
{
    const char *at = entry->text->text;
    if (is_method(entry->text)) {
        for (at++; at && *at != ')'; at = descriptor_skip_field(at)) {
            entry->parameter_count++;
            entry->parameter_slots += type_slots((enum type_kind)at[0]);
        }
        if (!at)
            return false;
        if (*++at == TYPE_VOID)
            return at[1] == '\0';
    }
    at = descriptor_skip_field(at);
    return at && *at == '\0';
}

/* Returns NULL if the text is no descriptor. */
static const struct pooled_descriptor *add(struct descriptor_pool *pool, const struct symbol *text)
{
    void **slot = map_slot(&pool->by_text, text, NULL);
    if (*slot)
        return *slot;
    struct pooled_descriptor entry = {.text = text};
    if (!measure(&entry))
        return NULL;
    *slot = arena_copy(&pool->scratch, &entry, sizeof entry);
    list_add(&pool->entries, *slot);
    return *slot;
}

bool add_field_descriptor(struct parser *parser, const struct symbol *name,
                          const struct symbol *text)
{
    return (!is_method(text) && add(&parser->descriptors, text)) ||
           parser_fail(parser, "Field \"%s\" has illegal signature \"%s\"", name->text, text->text);
}

bool add_method_descriptor(struct parser *parser, const struct symbol *name,
                           const struct symbol *text, bool has_receiver)
{
    const struct pooled_descriptor *entry =
        is_method(text) ? add(&parser->descriptors, text) : NULL;
    if (!entry)
        return parser_fail(parser, "Method \"%s\" has illegal signature \"%s\"", name->text,
                           text->text);
    return entry->parameter_slots + has_receiver <= MAX_PARAMETER_SLOTS ||
           parser_fail(parser, "Too many arguments in method signature");
}

static struct class_ref *class_ref_of(struct parser *parser, const struct symbol *name)
{
    struct class *class = parser->class;
    void **slot = map_slot(&parser->descriptors.class_refs, name, NULL);
    if (!*slot) {
        struct class_ref ref = {name, class, name == class->name ? class : NULL};
        *slot = arena_copy(&class->arena, &ref, sizeof ref);
    }
    return *slot;
}

static bool starts_reference(const char *at)
{
    return *at == TYPE_REFERENCE || *at == '[';
}

/* Steps over a type or a parenthesis in a descriptor that is known to be sound. */
static const char *step(const char *at)
{
    while (*at == '[')
        at++;
    return (*at == TYPE_REFERENCE ? strchr(at, ';') : at) + 1;
}

static void queue_class_refs(struct parser *parser, struct pooled_descriptor *entry)
{
    struct list *queue = &parser->descriptors.ref_queue;
    entry->first_ref = queue->count;
    for (const char *at = entry->text->text, *end; *at; at = end) {
        end = step(at);
        if (!starts_reference(at))
            continue;
        size_t length = (size_t)(end - at);
        const struct symbol *name =
            *at == '[' ? symbol_intern(at, length) : symbol_intern(at + 1, length - 2);
        list_add(queue, class_ref_of(parser, name));
    }
}

bool create_class_refs(struct parser *parser)
{
    const struct class *class = parser->class;
    for (unsigned i = 1; i < class->constant_count; i++) {
        if (class->constants[i].tag == CONSTANT_CLASS)
            class_ref_of(parser, class->constants[class->constants[i].first].symbol);
    }
    for (size_t i = 0; i < parser->descriptors.entries.count; i++)
        queue_class_refs(parser, parser->descriptors.entries.items[i]);
    return true;
}

static size_t parsed_size(const struct pooled_descriptor *entry)
{
    if (!is_method(entry->text))
        return sizeof(struct type);
    return sizeof(struct method_type) + entry->parameter_count * sizeof(struct type);
}

bool allocate_descriptors(struct parser *parser)
{
    const struct list *entries = &parser->descriptors.entries;
    size_t size = 0;
    for (size_t i = 0; i < entries->count; i++)
        size += parsed_size(entries->items[i]);
    char *block = arena_alloc(&parser->class->arena, size);
    for (size_t i = 0; i < entries->count; i++) {
        struct pooled_descriptor *entry = entries->items[i];
        entry->parsed = block;
        block += parsed_size(entry);
    }
    return true;
}

static bool is_member_of_class(const struct constant *constant)
{
    return constant->tag >= CONSTANT_FIELDREF && constant->tag <= CONSTANT_INTERFACE_METHODREF;
}

bool set_class_refs(struct parser *parser)
{
    const struct class *class = parser->class;
    struct constant *constants = class->constants;
    for (unsigned i = 1; i < class->constant_count; i++) {
        if (constants[i].tag == CONSTANT_CLASS)
            constants[i].class_ref = class_ref_of(parser, constants[constants[i].first].symbol);
    }
    for (unsigned i = 1; i < class->constant_count; i++) {
        if (is_member_of_class(&constants[i]))
            constants[i].member->class_ref = constants[constants[i].first].class_ref;
    }
    for (unsigned i = 0; i < class->method_count; i++) {
        struct exception_handler *handlers = class->methods[i].handlers;
        for (unsigned k = 0; k < class->methods[i].handler_count; k++)
            handlers[k].catch_type = constants[handlers[k].catch_index].class_ref;
    }
    return true;
}

struct type_cursor {
    const char *at;
    const struct list *ref_queue;
    size_t next_ref;
};

static struct type next_type(struct type_cursor *cursor)
{
    const char *at = cursor->at;
    cursor->at = step(at);
    if (starts_reference(at))
        return (struct type){TYPE_REFERENCE, cursor->ref_queue->items[cursor->next_ref++]};
    return (struct type){(enum type_kind)at[0], NULL};
}

static void parse_method_type(const struct pooled_descriptor *entry, struct type_cursor *cursor)
{
    struct method_type *type = entry->parsed;
    type->parameter_count = entry->parameter_count;
    type->parameter_slots = entry->parameter_slots;
    cursor->at++;
    for (unsigned i = 0; i < entry->parameter_count; i++)
        type->parameters[i] = next_type(cursor);
    cursor->at++;
    type->result = next_type(cursor);
}

static const void *parsed(struct parser *parser, const struct symbol *text)
{
    struct pooled_descriptor *entry = map_get(&parser->descriptors.by_text, text, NULL);
    if (entry->is_parsed)
        return entry->parsed;
    struct type_cursor cursor = {text->text, &parser->descriptors.ref_queue, entry->first_ref};
    if (is_method(text))
        parse_method_type(entry, &cursor);
    else
        *(struct type *)entry->parsed = next_type(&cursor);
    entry->is_parsed = true;
    return entry->parsed;
}

bool parse_field_descriptors(struct parser *parser)
{
    for (unsigned i = 0; i < parser->class->field_count; i++) {
        struct field *field = &parser->class->fields[i];
        field->type = *(const struct type *)parsed(parser, field->descriptor);
    }
    return true;
}

bool parse_method_descriptors(struct parser *parser)
{
    for (unsigned i = 0; i < parser->class->method_count; i++) {
        struct method *method = &parser->class->methods[i];
        method->type = parsed(parser, method->descriptor);
        unsigned slots = method->type->parameter_slots + !(method->flags & ACC_STATIC);
        if (method->code && slots > method->max_locals)
            return parser_fail(parser, "Arguments can't fit into locals");
    }
    return true;
}

bool parse_constant_descriptors(struct parser *parser)
{
    for (unsigned i = 1; i < parser->class->constant_count; i++) {
        const struct constant *constant = &parser->class->constants[i];
        if (!is_member_of_class(constant) && constant->tag < CONSTANT_DYNAMIC)
            continue;
        struct member_ref *member = constant->member;
        if (is_method(member->descriptor))
            member->method_type = parsed(parser, member->descriptor);
        else
            member->field_type = parsed(parser, member->descriptor);
    }
    return true;
}
