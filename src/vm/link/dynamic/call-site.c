/* Links a call site: chooses the generator for its bootstrap method, and defines what it wrote. */
#include "link/dynamic/site.h"
#include "link/linker.h"
#include "link/resolve.h"
#include "load/loader.h"
#include "runtime/exception.h"
#include "timing/timing.h"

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
