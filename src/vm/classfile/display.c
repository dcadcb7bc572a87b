/* Classes and methods as Java programmers write them, for messages. */
#include "classfile/class.h"

struct name_builder {
    char *at;
    char *end; /* The last place for the terminator. */
};

static struct name_builder begin(struct display_name *name)
{
    return (struct name_builder){name->text, name->text + sizeof name->text - 1};
}

static inline void append_part(struct name_builder *builder, const char *text, size_t length)
{
    size_t room = (size_t)(builder->end - builder->at);
    builder->at =
        length <= room ? mempcpy(builder->at, text, length) : mempcpy(builder->at, text, room);
}

static void finish(struct name_builder *builder, struct display_name *name)
{
    *builder->at = '\0';
    for (char *slash = strchr(name->text, '/'); slash; slash = strchr(slash + 1, '/'))
        *slash = '.';
}

static inline void append(struct name_builder *builder, const char *text)
{
    append_part(builder, text, strlen(text));
}

/* Takes a descriptor that the parser has accepted, and returns its end. */
static const char *append_type(struct name_builder *builder, const char *descriptor)
{
    const char *element = descriptor;
    while (*element == '[')
        element++;
    size_t length = 1;
    if (*element == TYPE_REFERENCE) {
        length = (size_t)(strchr(element, ';') - element) + 1;
        append_part(builder, element + 1, length - 2);
    } else {
        append(builder, type_keyword((enum type_kind)element[0]));
    }
    for (; descriptor < element; descriptor++)
        append(builder, "[]");
    return element + length;
}

struct display_name display_name_of(const char *internal_name)
{
    struct display_name shown;
    struct name_builder builder = begin(&shown);
    append(&builder, internal_name);
    finish(&builder, &shown);
    return shown;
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

    struct display_name shown;
    struct name_builder builder = begin(&shown);
    append_type(&builder, end + 1);
    append(&builder, " ");
    append_part(&builder, class_name->text, class_name->length);
    append(&builder, ".");
    append_part(&builder, name->text, name->length);
    append(&builder, "(");
    for (const char *at = parameters; at != end;) {
        if (at != parameters)
            append(&builder, ", ");
        at = append_type(&builder, at);
    }
    append(&builder, ")");
    finish(&builder, &shown);
    return shown;
}

struct display_name method_display_name(const struct method *method)
{
    return signature_display_name(method->owner->name, method->name, method->descriptor);
}
