/* String concatenation, as calls of a StringBuilder. */
#include "link/dynamic/site.h"

#define BUILDER "java/lang/StringBuilder"

/* In a recipe, these stand for the next operand and the next static argument. */
#define OPERAND_MARK '\1'
#define CONSTANT_MARK '\2'

/* The builder and a long. */
#define CONCAT_STACK 3

void site_new_builder(struct site *site)
{
    writer_class_op(&site->writer, OP_NEW, BUILDER);
    writer_op(&site->writer, OP_DUP);
    site_call(site, OP_INVOKESPECIAL, BUILDER, "<init>", "()V");
}

void site_append(struct site *site, const char *type)
{
    if (*type == TYPE_BYTE || *type == TYPE_SHORT)
        type = "I";
    else if (is_reference_type(type) && strcmp(type, STRING_TYPE) != 0)
        type = OBJECT_TYPE;
    site_call(site, OP_INVOKEVIRTUAL, BUILDER, "append",
              site_text(site, "(%s)L" BUILDER ";", type));
}

void site_append_text(struct site *site, const char *text, size_t length)
{
    writer_string(&site->writer, text, length);
    site_append(site, STRING_TYPE);
}

void site_built_string(struct site *site)
{
    site_call(site, OP_INVOKEVIRTUAL, BUILDER, "toString", "()" STRING_TYPE);
}

struct operands {
    unsigned count;
    unsigned slot;
};

static bool append_operand(struct site *site, struct operands *used)
{
    if (used->count == site->signature.count)
        return false;
    const char *type = site->signature.parameters[used->count++];
    writer_load(&site->writer, type, used->slot);
    site_append(site, type);
    used->slot += type_slots((enum type_kind)type[0]);
    return true;
}

static bool append_constant(struct site *site)
{
    static const char *const types[CONSTANT_INVOKE_DYNAMIC + 1] = {
        [CONSTANT_INTEGER] = "I", [CONSTANT_FLOAT] = "F",          [CONSTANT_LONG] = "J",
        [CONSTANT_DOUBLE] = "D",  [CONSTANT_STRING] = STRING_TYPE,
    };
    const struct constant *constant = site_argument(site, CONSTANT_UNUSED);
    if (!constant || !types[constant->tag])
        return false;
    writer_constant(&site->writer, constant);
    site_append(site, types[constant->tag]);
    return true;
}

static bool end_concat(struct site *site, const struct operands *used)
{
    const char *result = site->signature.result;
    if (used->count != site->signature.count || !is_reference_type(result))
        return false;
    site_built_string(site);
    if (strcmp(result, STRING_TYPE) != 0)
        writer_class_op(&site->writer, OP_CHECKCAST, class_of_type(site, result));
    writer_return(&site->writer, result);
    site_end_method(site, CONCAT_STACK);
    return true;
}

bool write_plain_concat(struct site *site)
{
    struct operands used = {0};
    site_new_builder(site);
    while (used.count < site->signature.count)
        append_operand(site, &used);
    return end_concat(site, &used);
}

bool write_recipe_concat(struct site *site)
{
    const struct constant *recipe = site_argument(site, CONSTANT_STRING);
    if (!recipe)
        return false;
    struct operands used = {0};
    site_new_builder(site);
    for (const char *at = recipe->symbol->text; *at;) {
        size_t length = strcspn(at, (const char[]){OPERAND_MARK, CONSTANT_MARK, '\0'});
        if (length > 0)
            site_append_text(site, at, length);
        else if (!(*at == OPERAND_MARK ? append_operand(site, &used) : append_constant(site)))
            return false;
        at += length > 0 ? length : 1;
    }
    return end_concat(site, &used);
}
