#include "link/dynamic/site.h"

#include "util/memory.h"

#include <stdlib.h>

const struct constant *site_argument(struct site *site, enum constant_tag tag)
{
    if (site->next_argument == site->bootstrap->argument_count)
        return NULL;
    const struct constant *constant =
        &site->host->constants[site->bootstrap->arguments[site->next_argument++]];
    return tag == CONSTANT_UNUSED || constant->tag == tag ? constant : NULL;
}

void site_end_method(struct site *site, unsigned max_stack)
{
    writer_end_method(&site->writer, ACC_STATIC | ACC_SYNTHETIC, SITE_METHOD,
                      site->member->descriptor->text, max_stack, site->signature.slots);
}

const char *site_text(struct site *site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vm_vformat(format, arguments);
    va_end(arguments);
    const char *kept = arena_copy(&site->scratch, text, strlen(text) + 1);
    free(text);
    return kept;
}

static const char *copy_text(struct site *site, const char *text, size_t length)
{
    return memcpy(arena_alloc(&site->scratch, length + 1), text, length);
}

const char *type_of_class(struct site *site, const struct symbol *class_name)
{
    return class_name->text[0] == '[' ? class_name->text
                                      : site_text(site, "L%s;", class_name->text);
}

const char *class_of_type(struct site *site, const char *type)
{
    return *type == '[' ? type : copy_text(site, type + 1, strlen(type) - 2);
}

void parse_signature(struct site *site, const struct symbol *descriptor,
                     struct signature *signature)
{
    signature->count = signature->slots = 0;
    const char *at = descriptor->text + 1;
    for (const char *end; *at != ')'; at = end) {
        end = descriptor_skip_field(at);
        signature->parameters[signature->count++] = copy_text(site, at, (size_t)(end - at));
        signature->slots += type_slots((enum type_kind)at[0]);
    }
    signature->result = at + 1;
}

const char *box_class(char kind)
{
    static const char kinds[] = "ZBCSIJFD";
    static const char *const boxes[] = {
        "java/lang/Boolean", "java/lang/Byte", "java/lang/Character", "java/lang/Short",
        "java/lang/Integer", "java/lang/Long", "java/lang/Float",     "java/lang/Double",
    };
    const char *found = memchr(kinds, kind, COUNT_OF(boxes));
    return found ? boxes[found - kinds] : NULL;
}

void site_call(struct site *site, enum opcode opcode, const char *class_name, const char *name,
               const char *descriptor)
{
    writer_member_op(&site->writer, opcode, CONSTANT_METHODREF, class_name, name, descriptor);
}
