/* The predefined attributes that the VM has no use for must still be well formed (JVMS 4.8). */
#include "classfile/parser.h"
#include "util/bytes.h"

/* A layout has a letter for each item of two bytes: U indexes a text, C a class, n a name and type
 * or nothing, and a dot is any number. `*` is a count of two bytes, and `+`
 * of one, of how often the rest repeats. A is a whole table of attributes. */
static const struct {
    const char *name;
    unsigned places;
    unsigned since_version;
    const char *layout;
} kinds[] = {
    {"LocalVariableTable", IN_CODE, 0, "*..UU."},
    {"LocalVariableTypeTable", IN_CODE, JAVA_5, "*..UU."},
    {"Signature", IN_CLASS | IN_FIELD | IN_METHOD, JAVA_5, "U"},
    {"Exceptions", IN_METHOD, 0, "*C"},
    {"MethodParameters", IN_METHOD, JAVA_8, "+.."},
    {"Synthetic", IN_CLASS | IN_FIELD | IN_METHOD, 0, ""},
    {"Deprecated", IN_CLASS | IN_FIELD | IN_METHOD, 0, ""},
    {"EnclosingMethod", IN_CLASS, JAVA_5, "Cn"},
    {"Record", IN_CLASS, JAVA_16, "*UUA"},
};

struct cursor {
    const struct class *class;
    const uint8_t *next;
    size_t left;
};

static const uint8_t *take(struct cursor *cursor, size_t size)
{
    if (size > cursor->left)
        return NULL;
    cursor->left -= size;
    cursor->next += size;
    return cursor->next - size;
}

static bool skip_attributes(struct cursor *cursor, unsigned count)
{
    for (; count > 0; count--) {
        const uint8_t *head = take(cursor, 6);
        if (!head || !class_constant(cursor->class, read_be16(head), CONSTANT_UTF8) ||
            !take(cursor, (uint32_t)read_be32(head + 2)))
            return false;
    }
    return true;
}

static bool matches_item(struct cursor *cursor, char letter)
{
    const uint8_t *item = take(cursor, 2);
    if (!item)
        return false;
    uint16_t value = read_be16(item);
    switch (letter) {
    case 'U':
        return class_constant(cursor->class, value, CONSTANT_UTF8);
    case 'C':
        return class_constant(cursor->class, value, CONSTANT_CLASS);
    case 'n':
        return value == 0 || class_constant(cursor->class, value, CONSTANT_NAME_AND_TYPE);
    case 'A':
        return skip_attributes(cursor, value);
    default:
        return true;
    }
}

static bool matches(struct cursor *cursor, const char *layout)
{
    unsigned count = 1;
    if (*layout == '*' || *layout == '+') {
        bool is_short = *layout++ == '+';
        const uint8_t *bytes = take(cursor, is_short ? 1 : 2);
        if (!bytes)
            return false;
        count = is_short ? *bytes : read_be16(bytes);
    }
    for (; count > 0; count--) {
        for (const char *letter = layout; *letter; letter++) {
            if (!matches_item(cursor, *letter))
                return false;
        }
    }
    return cursor->left == 0;
}

bool check_attribute_layout(struct parser *parser, enum attribute_place place,
                            const struct symbol *name, const uint8_t *body, uint32_t length)
{
    const struct class *class = parser->class;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!(kinds[i].places & place) || class->major_version < kinds[i].since_version ||
            !symbol_is(name, kinds[i].name))
            continue;
        return matches(&(struct cursor){class, body, length}, kinds[i].layout) ||
               parser_fail(parser, "Malformed %s attribute", name->text);
    }
    return true;
}
