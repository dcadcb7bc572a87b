#include "classfile/descriptor.h"

const char *type_keyword(enum type_kind kind)
{
    switch (kind) {
    case TYPE_BOOLEAN:
        return "boolean";
    case TYPE_BYTE:
        return "byte";
    case TYPE_CHAR:
        return "char";
    case TYPE_SHORT:
        return "short";
    case TYPE_INT:
        return "int";
    case TYPE_LONG:
        return "long";
    case TYPE_FLOAT:
        return "float";
    case TYPE_DOUBLE:
        return "double";
    case TYPE_VOID:
        return "void";
    default:
        return NULL;
    }
}

/* The name is one or more parts, none of them empty, with slashes between and a semicolon after. */
static const char *skip_class_name(const char *text)
{
    for (;;) {
        size_t length = strcspn(text, "/;.[");
        text += length;
        if (length == 0 || (*text != '/' && *text != ';'))
            return NULL;
        if (*text++ == ';')
            return text;
    }
}

const char *descriptor_skip_field(const char *text)
{
    const char *start = text;
    while (*text == '[')
        text++;
    if (text - start > MAX_ARRAY_DIMENSIONS)
        return NULL;
    if (*text == TYPE_REFERENCE)
        return skip_class_name(text + 1);
    return *text != TYPE_VOID && type_keyword((enum type_kind)text[0]) ? text + 1 : NULL;
}
