/* The constant pool (JVMS 4.4). Entries may refer forwards, so all are read, then checked. */
#include "classfile/parser.h"

#define FIRST_VERSION_WITH_HANDLES 51
#define FIRST_VERSION_WITH_DYNAMIC 55
#define SMALLEST_ENTRY 3

struct constant *parser_constant(struct parser *parser, uint16_t index, enum constant_tag tag,
                                 const char *what)
{
    struct constant *constant = class_constant(parser->class, index, tag);
    if (!constant)
        parser_fail(parser, "Invalid constant pool index %u for %s", index, what);
    return constant;
}

const struct symbol *read_utf8(struct parser *parser, const char *what)
{
    const struct constant *constant = parser_constant(parser, read_u2(parser), CONSTANT_UTF8, what);
    return constant ? constant->symbol : NULL;
}

const struct symbol *read_class_name(struct parser *parser, const char *what)
{
    const struct constant *constant =
        parser_constant(parser, read_u2(parser), CONSTANT_CLASS, what);
    return constant ? parser->class->constants[constant->first].symbol : NULL;
}

static bool is_modified_utf8(const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length;) {
        uint8_t lead = bytes[i++];
        if (lead >= 0x01 && lead < 0x80)
            continue;
        if (lead < 0xc0 || lead >= 0xf0)
            return false;
        for (int more = lead < 0xe0 ? 1 : 2; more > 0; more--) {
            if (i == length || (bytes[i++] & 0xc0) != 0x80)
                return false;
        }
    }
    return true;
}

static bool read_text(struct parser *parser, struct constant *constant)
{
    uint16_t length = read_u2(parser);
    const uint8_t *bytes = read_bytes(parser, length);
    if (!bytes || !is_modified_utf8(bytes, length))
        return parser_fail(parser, "Illegal UTF8 string in constant pool");
    constant->symbol = symbol_intern((const char *)bytes, length);
    return true;
}

static unsigned first_version_with(enum constant_tag tag)
{
    if (tag == CONSTANT_DYNAMIC)
        return FIRST_VERSION_WITH_DYNAMIC;
    return tag >= CONSTANT_METHOD_HANDLE ? FIRST_VERSION_WITH_HANDLES : 0;
}

static bool read_constant(struct parser *parser, struct constant *constant)
{
    constant->tag = read_u1(parser);
    switch (constant->tag) {
    case CONSTANT_UTF8:
        return read_text(parser, constant);
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT:
        constant->int_value = (int32_t)read_u4(parser);
        break;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: {
        uint64_t high = read_u4(parser);
        constant->long_value = (int64_t)(high << 32 | read_u4(parser));
        break;
    }
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
        constant->first = read_u2(parser);
        break;
    case CONSTANT_METHOD_HANDLE:
        constant->first = read_u1(parser);
        constant->second = read_u2(parser);
        break;
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_NAME_AND_TYPE:
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        constant->first = read_u2(parser);
        constant->second = read_u2(parser);
        break;
    default:
        return parser_fail(parser, "Unknown constant tag %u", constant->tag);
    }
    return parser->class->major_version >= first_version_with(constant->tag) ||
           parser_fail(parser, "Class file version does not support constant tag %u",
                       constant->tag);
}

static const struct symbol *text_at(struct parser *parser, uint16_t index)
{
    const struct constant *constant = parser_constant(parser, index, CONSTANT_UTF8, "a text");
    return constant ? constant->symbol : NULL;
}

static bool connect_member(struct parser *parser, struct constant *constant)
{
    const struct constant *pair =
        parser_constant(parser, constant->second, CONSTANT_NAME_AND_TYPE, "a name and type");
    const struct symbol *name = pair ? text_at(parser, pair->first) : NULL;
    const struct symbol *descriptor = name ? text_at(parser, pair->second) : NULL;
    if (!descriptor)
        return false;
    constant->member = ARENA_NEW(&parser->class->arena, struct member_ref, 1);
    constant->member->name = name;
    constant->member->descriptor = descriptor;
    if (constant->tag == CONSTANT_FIELDREF || constant->tag == CONSTANT_DYNAMIC)
        return add_field_descriptor(parser, name, descriptor);
    return add_method_descriptor(parser, name, descriptor, false);
}

static bool check_handle(struct parser *parser, const struct constant *handle)
{
    if (handle->first < REF_GET_FIELD || handle->first > REF_INVOKE_INTERFACE)
        return parser_fail(parser, "Bad method handle kind %u", handle->first);
    bool may_be_either = handle->first == REF_INVOKE_STATIC || handle->first == REF_INVOKE_SPECIAL;
    if (may_be_either &&
        class_constant(parser->class, handle->second, CONSTANT_INTERFACE_METHODREF))
        return true;
    enum constant_tag tag = CONSTANT_METHODREF;
    if (handle->first <= REF_PUT_STATIC)
        tag = CONSTANT_FIELDREF;
    if (handle->first == REF_INVOKE_INTERFACE)
        tag = CONSTANT_INTERFACE_METHODREF;
    return parser_constant(parser, handle->second, tag, "a method handle");
}

static bool connect_constant(struct parser *parser, struct constant *constant)
{
    switch (constant->tag) {
    case CONSTANT_CLASS:
        return text_at(parser, constant->first);
    case CONSTANT_STRING:
        constant->symbol = text_at(parser, constant->first);
        return constant->symbol;
    case CONSTANT_METHOD_TYPE:
        constant->symbol = text_at(parser, constant->first);
        return constant->symbol &&
               add_method_descriptor(parser, constant->symbol, constant->symbol, false);
    case CONSTANT_NAME_AND_TYPE:
        return text_at(parser, constant->first) && text_at(parser, constant->second);
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
        return parser_constant(parser, constant->first, CONSTANT_CLASS, "a member's class") &&
               connect_member(parser, constant);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        return connect_member(parser, constant);
    case CONSTANT_METHOD_HANDLE:
        return check_handle(parser, constant);
    default:
        return true;
    }
}

bool parse_constant_pool(struct parser *parser)
{
    struct class *class = parser->class;
    class->constant_count = read_count(parser, SMALLEST_ENTRY);
    if (class->constant_count == 0)
        return parser_fail(parser, "Illegal constant pool size 0");
    class->constants = ARENA_NEW(&class->arena, struct constant, class->constant_count);

    for (unsigned i = 1; i < class->constant_count; i++) {
        struct constant *constant = &class->constants[i];
        if (!read_constant(parser, constant))
            return false;
        bool is_wide = constant->tag == CONSTANT_LONG || constant->tag == CONSTANT_DOUBLE;
        if (is_wide && ++i == class->constant_count)
            return parser_fail(parser, "Invalid constant pool entry %u", i - 1);
    }
    for (unsigned i = 1; i < class->constant_count; i++) {
        if (!connect_constant(parser, &class->constants[i]))
            return false;
    }
    return true;
}
