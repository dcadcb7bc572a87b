/* Classes and methods as Java programmers write them, for messages. */
#include "classfile/class.h"

struct name_builder {
    struct display_name name;
    size_t length;
};

static void append_part(struct name_builder *builder, const char *text, size_t length)
{
    size_t room = sizeof builder->name.text - 1 - builder->length;
    length = length < room ? length : room;
    char *end = builder->name.text + builder->length;
    for (size_t i = 0; i < length; i++)
        end[i] = text[i] == '/' ? '.' : text[i];
    builder->length += length;
}

static inline void append(struct name_builder *builder, const char *text)
{
    append_part(builder, text, strlen(text));
}

/* Takes a descriptor that the parser has accepted, and returns its end. */
static const char *append_type(struct name_builder *builder, const char *descriptor)
{
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions;
    size_t length = 1;
    if (*element == TYPE_REFERENCE) {
        length = strcspn(element, ";") + 1;
        append_part(builder, element + 1, length - 2);
    } else {
        append(builder, type_keyword((enum type_kind)element[0]));
    }
    while (dimensions-- > 0)
        append(builder, "[]");
    return element + length;
}

struct display_name display_name_of(const char *internal_name)
{
    struct name_builder builder = {0};
    append(&builder, internal_name);
    return builder.name;
}

struct display_name class_display_name(const struct class *class)
{
    return display_name_of(class->name->text);
}

struct display_name signature_display_name(const struct symbol *class_name,
                                           const struct symbol *name,
                                           const struct symbol *descriptor)
{
    const char *parameters = descriptor->text + 1;
    const char *end = parameters;
    while (*end != ')')
        end = descriptor_skip_field(end);

    struct name_builder builder = {0};
    append_type(&builder, end + 1);
    append(&builder, " ");
    append(&builder, class_name->text);
    append(&builder, ".");
    append(&builder, name->text);
    append(&builder, "(");
    for (const char *at = parameters; at != end;) {
        append(&builder, at == parameters ? "" : ", ");
        at = append_type(&builder, at);
    }
    append(&builder, ")");
    return builder.name;
}

struct display_name method_display_name(const struct method *method)
{
    return signature_display_name(method->owner->name, method->name, method->descriptor);
}
