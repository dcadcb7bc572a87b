/* Fields, methods and their code (JVMS 4.5, 4.6, 4.7.3). */
#include "classfile/parser.h"

#define SMALLEST_MEMBER 8
#define MAX_CODE_LENGTH 65535
#define FIRST_VERSION_WITH_STACK_MAPS 50
#define FIRST_VERSION_WITH_STATIC_CLINIT 51

/* Up to this many members, a search through them is as quick as a hash table. */
#define MAX_UNINDEXED_MEMBERS 64

static enum constant_tag initial_value_tag(const struct field *field)
{
    switch (field->descriptor->text[0]) {
    case TYPE_LONG:
        return CONSTANT_LONG;
    case TYPE_FLOAT:
        return CONSTANT_FLOAT;
    case TYPE_DOUBLE:
        return CONSTANT_DOUBLE;
    case TYPE_REFERENCE:
    case '[':
        return CONSTANT_STRING;
    default:
        return CONSTANT_INTEGER;
    }
}

static bool read_constant_value(struct parser *parser, void *item, uint32_t length)
{
    struct field *field = item;
    if (!(field->flags & ACC_STATIC)) {
        read_bytes(parser, length);
        return true;
    }
    field->constant_value = read_u2(parser);
    enum constant_tag tag = initial_value_tag(field);
    bool fits = class_constant(parser->class, field->constant_value, tag) &&
                (tag != CONSTANT_STRING || symbol_is(field->descriptor, "Ljava/lang/String;"));
    return fits || parser_fail(parser, "Inconsistent constant value type");
}

static bool read_field(struct parser *parser, struct field *field)
{
    static const struct attribute_kind attributes[] = {
        {"ConstantValue", 0, false, read_constant_value},
        {0},
    };
    field->owner = parser->class;
    field->flags = read_u2(parser);
    field->name = read_utf8(parser, "field name");
    field->descriptor = field->name ? read_utf8(parser, "field signature") : NULL;
    return field->descriptor && add_field_descriptor(parser, field->name, field->descriptor) &&
           parse_attributes(parser, IN_FIELD, attributes, field);
}

bool parse_fields(struct parser *parser)
{
    struct class *class = parser->class;
    class->field_count = read_count(parser, SMALLEST_MEMBER);
    class->fields = ARENA_NEW(&class->arena, struct field, class->field_count);
    for (unsigned i = 0; i < class->field_count; i++) {
        if (!read_field(parser, &class->fields[i]))
            return false;
    }
    return true;
}

static size_t next_power_of_two(size_t count)
{
    size_t power = 1;
    while (power < count)
        power *= 2;
    return power;
}

/* A method nearly always has one table, which gets just the room it needs. From the second on the
 * room doubles, so that many small ones take linear time. */
struct code_reader {
    struct method *method;
    size_t line_capacity;
};

static void reserve_lines(struct parser *parser, struct code_reader *reader, size_t count)
{
    struct method *method = reader->method;
    if (count <= reader->line_capacity)
        return;
    reader->line_capacity = method->lines ? next_power_of_two(count) : count;
    struct line_number *lines =
        ARENA_NEW(&parser->class->arena, struct line_number, reader->line_capacity);
    if (method->lines)
        memcpy(lines, method->lines, method->line_count * sizeof *lines);
    method->lines = lines;
}

static bool read_line_numbers(struct parser *parser, void *item, uint32_t length)
{
    (void)length;
    struct code_reader *reader = item;
    struct method *method = reader->method;
    unsigned count = read_count(parser, 4);
    reserve_lines(parser, reader, (size_t)method->line_count + count);
    while (count-- > 0) {
        struct line_number *entry = &method->lines[method->line_count++];
        entry->start = read_u2(parser);
        entry->line = read_u2(parser);
        if (entry->start >= method->code_length)
            return parser_fail(parser, "Invalid pc in LineNumberTable");
    }
    return true;
}

/* The attribute's length has been checked against the file's. */
static bool read_stack_map(struct parser *parser, void *item, uint32_t length)
{
    struct method *method = ((struct code_reader *)item)->method;
    method->stack_map = arena_copy(&parser->class->arena, read_bytes(parser, length), length);
    method->stack_map_length = length;
    return true;
}

static bool read_handler(struct parser *parser, const struct method *method,
                         struct exception_handler *handler)
{
    handler->start = read_u2(parser);
    handler->end = read_u2(parser);
    handler->handler = read_u2(parser);
    handler->catch_index = read_u2(parser);
    if (handler->start >= handler->end || handler->end > method->code_length)
        return parser_fail(parser, "Illegal exception table range");
    if (handler->handler >= method->code_length)
        return parser_fail(parser, "Illegal exception table handler");
    return handler->catch_index == 0 ||
           parser_constant(parser, handler->catch_index, CONSTANT_CLASS, "a catch type");
}

static bool read_code(struct parser *parser, void *item, uint32_t length)
{
    static const struct attribute_kind attributes[] = {
        {"LineNumberTable", 0, true, read_line_numbers},
        {"StackMapTable", FIRST_VERSION_WITH_STACK_MAPS, false, read_stack_map},
        {0},
    };
    (void)length;
    struct method *method = item;
    struct arena *arena = &parser->class->arena;
    method->max_stack = read_u2(parser);
    method->max_locals = read_u2(parser);
    method->code_length = read_u4(parser);
    bool fits = method->code_length > 0 && method->code_length <= MAX_CODE_LENGTH;
    const uint8_t *code = fits ? read_bytes(parser, method->code_length) : NULL;
    if (!code)
        return parser_fail(parser, "Invalid method Code length %u", method->code_length);
    method->code = arena_copy(arena, code, method->code_length);

    method->handler_count = read_count(parser, 8);
    method->handlers = ARENA_NEW(arena, struct exception_handler, method->handler_count);
    for (unsigned i = 0; i < method->handler_count; i++) {
        if (!read_handler(parser, method, &method->handlers[i]))
            return false;
    }
    return parse_attributes(parser, IN_CODE, attributes, &(struct code_reader){.method = method});
}

/* A class initialiser's flags mean nothing, but for ACC_STATIC in newer files. */
static void normalise_initializer_flags(struct method *method)
{
    bool is_old = method->owner->major_version < FIRST_VERSION_WITH_STATIC_CLINIT;
    if (symbol_is(method->name, "<clinit>") && (is_old || (method->flags & ACC_STATIC)))
        method->flags = ACC_STATIC;
}

static bool read_method(struct parser *parser, struct method *method)
{
    static const struct attribute_kind attributes[] = {{"Code", 0, false, read_code}, {0}};
    method->owner = parser->class;
    method->dispatch_index = -1;
    method->flags = read_u2(parser);
    method->name = read_utf8(parser, "method name");
    method->descriptor = method->name ? read_utf8(parser, "method signature") : NULL;
    if (!method->descriptor)
        return false;
    normalise_initializer_flags(method);
    bool has_receiver = !(method->flags & ACC_STATIC);
    if (!add_method_descriptor(parser, method->name, method->descriptor, has_receiver) ||
        !parse_attributes(parser, IN_METHOD, attributes, method))
        return false;

    if (method->flags & (ACC_ABSTRACT | ACC_NATIVE))
        return !method->code || parser_fail(parser, "Code attribute in native or abstract methods");
    return method->code ||
           parser_fail(parser, "Absent Code attribute in method that is not native or abstract");
}

/* It goes backwards so that, as in a search, the first of two members of one name is found. */
static void index_members(struct class *class)
{
    struct map *index = &class->member_index;
    map_reserve(index, class->field_count + class->method_count);
    for (struct field *field = class->fields + class->field_count; field != class->fields;) {
        field--;
        *map_slot(index, field->name, field->descriptor) = field;
    }
    for (struct method *method = class->methods + class->method_count; method != class->methods;) {
        method--;
        *map_slot(index, method->name, method->descriptor) = method;
    }
}

bool parse_methods(struct parser *parser)
{
    struct class *class = parser->class;
    class->method_count = read_count(parser, SMALLEST_MEMBER);
    class->methods = ARENA_NEW(&class->arena, struct method, class->method_count);
    for (unsigned i = 0; i < class->method_count; i++) {
        if (!read_method(parser, &class->methods[i]))
            return false;
    }
    if (class->field_count + class->method_count > MAX_UNINDEXED_MEMBERS)
        index_members(class);
    return true;
}
