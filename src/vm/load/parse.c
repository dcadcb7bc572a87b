#include "load/parse.h"

#include "classfile/parser.h"
#include "load/supertypes.h"
#include "runtime/exception.h"
#include "runtime/settings.h"
#include "timing/timing.h"

#include <stdlib.h>

struct definition {
    struct parser parser; /* First, so that a phase can find the rest. */
    struct thread *thread;
};

/* A supertype that fails to load leaves its error on the thread, and none in the parser. */
static bool set_up_class(struct parser *parser)
{
    return parse_class_names(parser) &&
           load_supertypes(((struct definition *)parser)->thread, parser->class, parser->super_name,
                           parser->interface_names);
}

static const struct {
    int timer;
    bool (*run)(struct parser *parser);
} phases[] = {
    {RT_TIMING_LOAD_CHECKS, parse_header},
    {RT_TIMING_LOAD_NDPOOL, descriptor_pool_open},
    {RT_TIMING_LOAD_CPOOL, parse_constant_pool},
    {RT_TIMING_LOAD_SETUP, set_up_class},
    {RT_TIMING_LOAD_FIELDS, parse_fields},
    {RT_TIMING_LOAD_METHODS, parse_methods},
    {RT_TIMING_LOAD_CLASSREFS, create_class_refs},
    {RT_TIMING_LOAD_DESCS, allocate_descriptors},
    {RT_TIMING_LOAD_SETREFS, set_class_refs},
    {RT_TIMING_LOAD_PARSEFDS, parse_field_descriptors},
    {RT_TIMING_LOAD_PARSEMDS, parse_method_descriptors},
    {RT_TIMING_LOAD_PARSECP, parse_constant_descriptors},
    {RT_TIMING_LOAD_VERIFY, check_format},
    {RT_TIMING_LOAD_ATTRS, parse_class_attributes},
};

static bool run_phases(struct parser *parser)
{
    RT_TIMING_ZONE(phases[0].timer);
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        if (i > 0)
            RT_TIMING_NEXT(phases[i].timer);
        if (!phases[i].run(parser))
            return false;
        if (parser->is_truncated)
            return parser_fail_truncated(parser);
    }
    return true;
}

struct class *class_parse(struct thread *thread, struct loader *loader, const struct symbol *name,
                          const uint8_t *bytes, size_t size)
{
    RT_TIMING_ZONE(RT_TIMING_LOAD_TOTAL);
    struct class *class = class_new(loader);
    struct definition definition = {
        .parser.class = class,
        .parser.expected_name = name,
        .parser.at = bytes,
        .parser.end = bytes + size,
        .parser.checks_format = !vm_settings.skip_verification,
        .thread = thread,
    };
    struct parser *parser = &definition.parser;
    bool parsed = run_phases(parser);
    descriptor_pool_close(&parser->descriptors);
    if (parsed) {
        TIMING_CLASS_SUBJECT(RT_TIMING_LOAD_TOTAL, class);
        return class;
    }
    if (parser->error_class)
        throw_error(thread, parser->error_class, "%s", parser->error_message);
    free(parser->error_message);
    class_free(class);
    return NULL;
}
