#include "link/dynamic/site.h"

#include "link/linker.h"
#include "link/resolve.h"
#include "load/loader.h"
#include "runtime/exception.h"
#include "runtime/timing.h"

#include <stdlib.h>

static const char bootstrap_error[] = "java/lang/BootstrapMethodError";

static const struct generator {
    const char *class_name;
    const char *name;
    const char *suffix; /* Of the hidden class's name. */
    bool (*write)(struct site *site);
} generators[] = {
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", "Concat",
     write_recipe_concat},
    {"java/lang/invoke/StringConcatFactory", "makeConcat", "Concat", write_plain_concat},
    {"java/lang/invoke/LambdaMetafactory", "metafactory", "Lambda", write_lambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", "Lambda", write_extended_lambda},
    {"java/lang/runtime/ObjectMethods", "bootstrap", "Record", write_record_method},
};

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

static const struct generator *find_generator(struct thread *thread, const struct site *site)
{
    const struct constant *constants = site->host->constants;
    const struct member_ref *target = constants[constants[site->bootstrap->handle].second].member;
    for (size_t i = 0; i < COUNT_OF(generators); i++) {
        if (symbol_is(target->class_ref->name, generators[i].class_name) &&
            symbol_is(target->name, generators[i].name))
            return &generators[i];
    }
    throw_error(thread, bootstrap_error, "rtvm does not support the bootstrap method %s.%s",
                display_name_of(target->class_ref->name->text).text, target->name->text);
    return NULL;
}

static struct class *generate_class(struct thread *thread, struct class *host, struct site *site)
{
    static atomic_uint sites;
    const struct generator *generator = find_generator(thread, site);
    if (!generator)
        return NULL;
    parse_signature(site, site->member->descriptor, &site->signature);
    site->writer.name = site_text(site, "%s$$%s$%u", host->name->text, generator->suffix, ++sites);
    bool is_sound = generator->write(site);
    struct byte_buffer file = writer_finish(&site->writer, ACC_FINAL | ACC_SYNTHETIC);

    struct class *class = NULL;
    if (is_sound && file.bytes)
        class = class_define_hidden(thread, host, file.bytes, file.size);
    else
        throw_error(thread, bootstrap_error, "the call site %s%s in %s does not suit %s",
                    site->member->name->text, site->member->descriptor->text,
                    class_display_name(host).text, generator->name);
    free(file.bytes);
    return class;
}

static struct method *link_site(struct thread *thread, struct class *host,
                                const struct constant *constant)
{
    TIMING_ZONE(TIMER_CALL_SITE);
    struct site site = {
        .host = host,
        .member = constant->member,
        .bootstrap = &host->bootstraps[constant->first],
    };
    struct class *class = generate_class(thread, host, &site);
    arena_free(&site.scratch);
    if (!class || !class_link(thread, class))
        return NULL;
    for (unsigned i = 0; i < class->method_count; i++)
        class->methods[i].verified = true;
    class->state = CLASS_INITIALIZED;
    return class_declared_method(class, symbol_of(SITE_METHOD), site.member->descriptor);
}

struct method *resolve_call_site(struct thread *thread, struct class *referrer, uint16_t index)
{
    const struct constant *constant = &referrer->constants[index];
    struct method *earlier = constant->member->method;
    if (earlier)
        return earlier;
    struct method *method = link_site(thread, referrer, constant);
    if (method && !atomic_compare_exchange_strong(&constant->member->method, &earlier, method))
        return earlier;
    return method;
}
