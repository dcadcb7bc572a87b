/* Attribute tables, and the attributes of the class itself (JVMS 4.7). */
#include "classfile/parser.h"

#define SMALLEST_ATTRIBUTE 6

static const struct attribute_kind *find_kind(const struct parser *parser,
                                              const struct attribute_kind *kinds,
                                              const struct symbol *name)
{
    for (; kinds->name; kinds++) {
        if (symbol_is(name, kinds->name) && parser->class->major_version >= kinds->since_version)
            return kinds;
    }
    return NULL;
}

bool parse_attributes(struct parser *parser, enum attribute_place place,
                      const struct attribute_kind *kinds, void *item)
{
    unsigned seen = 0;
    for (unsigned count = read_count(parser, SMALLEST_ATTRIBUTE); count > 0; count--) {
        const struct symbol *name = read_utf8(parser, "attribute name");
        if (!name)
            return false;
        uint32_t length = read_u4(parser);
        const uint8_t *body = read_bytes(parser, length);
        if (!body)
            return parser_fail(parser, "Truncated %s attribute", name->text);
        const struct attribute_kind *kind = find_kind(parser, kinds, name);
        if (!kind && parser->checks_format &&
            !check_attribute_layout(parser, place, name, body, length))
            return false;
        if (!kind)
            continue;

        unsigned bit = 1U << (kind - kinds);
        if ((seen & bit) && !kind->may_repeat)
            return parser_fail(parser, "Multiple '%s' attributes", name->text);
        seen |= bit;
        parser->at = body;
        if (!kind->read(parser, item, length))
            return false;
        if (parser->at != body + length)
            return parser_fail(parser, "Wrong %s attribute length %u", name->text, length);
    }
    return true;
}

static bool read_source_file(struct parser *parser, void *item, uint32_t length)
{
    (void)length;
    struct class *class = item;
    class->source_file = read_utf8(parser, "the source file");
    return class->source_file;
}

static struct class_ref *read_class_ref(struct parser *parser, const char *what)
{
    const struct constant *constant =
        parser_constant(parser, read_u2(parser), CONSTANT_CLASS, what);
    return constant ? constant->class_ref : NULL;
}

static bool read_inner_class(struct parser *parser, struct class *class)
{
    const struct class_ref *inner = read_class_ref(parser, "an inner class");
    uint16_t outer = read_u2(parser);
    uint16_t name = read_u2(parser);
    uint16_t flags = read_u2(parser);
    if (!inner || (outer && !parser_constant(parser, outer, CONSTANT_CLASS, "an outer class")) ||
        (name && !parser_constant(parser, name, CONSTANT_UTF8, "an inner class's name")))
        return false;
    if (inner->name != class->name || class->inner)
        return true;
    /* Entry 0 of the pool is all zeroes, which gives the NULL that an index of 0 stands for. */
    struct inner_class entry = {class->constants[outer].class_ref, class->constants[name].symbol,
                                flags};
    class->inner = arena_copy(&class->arena, &entry, sizeof entry);
    return true;
}

static bool read_inner_classes(struct parser *parser, void *item, uint32_t length)
{
    (void)length;
    for (unsigned count = read_count(parser, 8); count > 0; count--) {
        if (!read_inner_class(parser, item))
            return false;
    }
    return true;
}

static bool is_loadable(const struct class *class, uint16_t index)
{
    unsigned tag = index < class->constant_count ? class->constants[index].tag : CONSTANT_UNUSED;
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

static bool read_bootstrap_method(struct parser *parser, struct bootstrap_method *bootstrap)
{
    bootstrap->handle = read_u2(parser);
    if (!parser_constant(parser, bootstrap->handle, CONSTANT_METHOD_HANDLE, "a bootstrap method"))
        return false;
    bootstrap->argument_count = read_count(parser, 2);
    bootstrap->arguments = ARENA_NEW(&parser->class->arena, uint16_t, bootstrap->argument_count);
    for (unsigned i = 0; i < bootstrap->argument_count; i++) {
        bootstrap->arguments[i] = read_u2(parser);
        if (!is_loadable(parser->class, bootstrap->arguments[i]))
            return parser_fail(parser, "Invalid constant pool index %u for a bootstrap argument",
                               bootstrap->arguments[i]);
    }
    return true;
}

static bool read_bootstrap_methods(struct parser *parser, void *item, uint32_t length)
{
    (void)length;
    struct class *class = item;
    class->bootstrap_count = read_count(parser, 4);
    class->bootstraps = ARENA_NEW(&class->arena, struct bootstrap_method, class->bootstrap_count);
    for (unsigned i = 0; i < class->bootstrap_count; i++) {
        if (!read_bootstrap_method(parser, &class->bootstraps[i]))
            return false;
    }
    return true;
}

static bool read_class_list(struct parser *parser, struct class_ref_list *list, const char *what)
{
    list->count = read_count(parser, 2);
    list->refs = ARENA_NEW(&parser->class->arena, struct class_ref *, list->count);
    for (unsigned i = 0; i < list->count; i++) {
        list->refs[i] = read_class_ref(parser, what);
        if (!list->refs[i])
            return false;
    }
    return true;
}

static bool read_nest_host(struct parser *parser, void *item, uint32_t length)
{
    (void)length;
    struct class *class = item;
    class->nest_host_ref = read_class_ref(parser, "the nest host");
    return class->nest_host_ref;
}

static bool read_nest_members(struct parser *parser, void *item, uint32_t length)
{
    (void)length;
    struct class *class = item;
    return read_class_list(parser, &class->nest_members, "a nest member");
}

static bool read_permitted_subclasses(struct parser *parser, void *item, uint32_t length)
{
    (void)length;
    struct class *class = item;
    if (class->flags & ACC_FINAL)
        return parser_fail(parser, "PermittedSubclasses attribute of a final class");
    return read_class_list(parser, &class->permitted_subclasses, "a permitted subclass");
}

static bool check_bootstrap_indexes(struct parser *parser)
{
    const struct class *class = parser->class;
    for (unsigned i = 1; i < class->constant_count; i++) {
        const struct constant *constant = &class->constants[i];
        if (constant->tag >= CONSTANT_DYNAMIC && constant->first >= class->bootstrap_count)
            return parser_fail(parser, "Missing bootstrap method %u", constant->first);
    }
    return true;
}

bool parse_class_attributes(struct parser *parser)
{
    static const struct attribute_kind attributes[] = {
        {"SourceFile", 0, false, read_source_file},
        {"InnerClasses", 0, false, read_inner_classes},
        {"BootstrapMethods", 51, false, read_bootstrap_methods},
        {"NestHost", 55, false, read_nest_host},
        {"NestMembers", 55, false, read_nest_members},
        {"PermittedSubclasses", 61, false, read_permitted_subclasses},
        {0},
    };
    struct class *class = parser->class;
    if (!parse_attributes(parser, IN_CLASS, attributes, class) || !check_bootstrap_indexes(parser))
        return false;
    if (class->nest_host_ref && class->nest_members.refs)
        return parser_fail(parser, "Conflicting NestHost and NestMembers attributes");
    return parser->at == parser->end || parser_fail(parser, "Extra bytes at the end");
}
