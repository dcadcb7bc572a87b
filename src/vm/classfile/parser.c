#include "classfile/parser.h"

#include "classfile/parsing.h"
#include "load/supertypes.h"
#include "runtime/exception.h"
#include "runtime/options.h"
#include "runtime/timing.h"
#include "verify/verify.h"

#include <stdlib.h>

#define CLASS_MAGIC 0xCAFEBABE
#define OLDEST_VERSION 45
#define FIRST_VERSION_WITH_MODULES 53
#define FIRST_VERSION_WITH_PREVIEWS 56

static const char *file_name(const struct parser *parser)
{
    const struct symbol *name = parser->class->name ? parser->class->name : parser->expected_name;
    return name ? name->text : "<Unknown>";
}

static bool fail_truncated(struct parser *parser)
{
    return throw_error(parser->thread, "java/lang/ClassFormatError", "Truncated class file");
}

bool parser_fail(struct parser *parser, const char *format, ...)
{
    if (parser->is_truncated)
        return fail_truncated(parser);
    va_list arguments;
    va_start(arguments, format);
    char *problem = vm_vformat(format, arguments);
    va_end(arguments);
    throw_error(parser->thread, "java/lang/ClassFormatError", "%s in class file %s", problem,
                file_name(parser));
    free(problem);
    return false;
}

static bool check_version(struct parser *parser, unsigned major, unsigned minor)
{
    static const char error[] = "java/lang/UnsupportedClassVersionError";
    if (major > NEWEST_CLASS_VERSION)
        return throw_error(parser->thread, error,
                           "%s has been compiled by a more recent version of the Java Runtime "
                           "(class file version %u.%u), this version of the Java Runtime only "
                           "recognizes class file versions up to %d.0",
                           file_name(parser), major, minor, NEWEST_CLASS_VERSION);
    if (major < OLDEST_VERSION)
        return throw_error(
            parser->thread, error,
            "%s (class file version %u.%u) was compiled with an invalid major version",
            file_name(parser), major, minor);
    if (major >= FIRST_VERSION_WITH_PREVIEWS && minor != 0)
        return throw_error(parser->thread, error, "%s (class file version %u.%u) %s",
                           file_name(parser), major, minor,
                           minor == UINT16_MAX
                               ? "uses preview features, which are not supported"
                               : "was compiled with an invalid non-zero minor version");
    return true;
}

static bool check_header(struct parser *parser)
{
    struct class *class = parser->class;
    uint32_t magic = read_u4(parser);
    class->minor_version = read_u2(parser);
    class->major_version = read_u2(parser);
    if (parser->is_truncated || magic != CLASS_MAGIC)
        return parser_fail(parser, "Incompatible magic value %u", magic);
    return check_version(parser, class->major_version, class->minor_version);
}

static bool read_own_name(struct parser *parser)
{
    const struct symbol *name = read_class_name(parser, "this class");
    if (!name)
        return false;
    if (name->text[0] == '[')
        return parser_fail(parser, "Bad class name %s", name->text);
    if (parser->expected_name && name != parser->expected_name)
        return throw_error(parser->thread, "java/lang/NoClassDefFoundError", "%s (wrong name: %s)",
                           name->text, parser->expected_name->text);
    class_set_name(parser->class, name);
    return true;
}

/* Only Object may have none, and it must not have one. */
static bool read_super_name(struct parser *parser, const struct symbol **name)
{
    const struct class *class = parser->class;
    uint16_t index = read_u2(parser);
    if (index == 0 && symbol_is(class->name, "java/lang/Object") && !class_is_interface(class))
        return true;
    const struct constant *constant = parser_constant(parser, index, CONSTANT_CLASS, "superclass");
    if (!constant)
        return false;
    *name = class->constants[constant->first].symbol;
    if (class_is_interface(class) && !symbol_is(*name, "java/lang/Object"))
        return parser_fail(parser, "Interfaces must have java.lang.Object as superclass");
    return (*name)->text[0] != '[' || parser_fail(parser, "Bad superclass name");
}

/* A supertype is looked for before the format checks have seen its name. */
static bool check_supertype_name(struct parser *parser, const struct symbol *name)
{
    return verify_is_class_name(name) ||
           parser_fail(parser, "Illegal class name \"%s\"", name->text);
}

static bool set_up_class(struct parser *parser)
{
    struct class *class = parser->class;
    class->flags = read_u2(parser);
    if ((class->flags & ACC_MODULE) && class->major_version >= FIRST_VERSION_WITH_MODULES)
        return throw_error(parser->thread, "java/lang/NoClassDefFoundError",
                           "%s is not a class because access_flag ACC_MODULE is set",
                           file_name(parser));
    const struct symbol *super = NULL;
    if (!read_own_name(parser) || !read_super_name(parser, &super) ||
        (super && !check_supertype_name(parser, super)))
        return false;

    class->interface_count = read_count(parser, 2);
    const struct symbol **interfaces =
        ARENA_NEW(&parser->descriptors.scratch, const struct symbol *, class->interface_count);
    for (unsigned i = 0; i < class->interface_count; i++) {
        interfaces[i] = read_class_name(parser, "interface");
        if (!interfaces[i] || !check_supertype_name(parser, interfaces[i]))
            return false;
    }
    return load_supertypes(parser->thread, class, super, interfaces);
}

static bool check_format(struct parser *parser)
{
    return vm_options.skip_verification || verify_format(parser->thread, parser->class);
}

static const struct {
    int timer;
    bool (*run)(struct parser *parser);
} phases[] = {
    {RT_TIMING_LOAD_CHECKS, check_header},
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
            return fail_truncated(parser);
    }
    return true;
}

struct class *class_parse(struct thread *thread, struct loader *loader, const struct symbol *name,
                          const uint8_t *bytes, size_t size)
{
    RT_TIMING_ZONE(RT_TIMING_LOAD_TOTAL);
    struct parser parser = {
        .thread = thread,
        .class = class_new(loader),
        .expected_name = name,
        .at = bytes,
        .end = bytes + size,
    };
    bool parsed = run_phases(&parser);
    descriptor_pool_close(&parser.descriptors);
    if (!parsed) {
        class_free(parser.class);
        return NULL;
    }
    TIMING_CLASS_SUBJECT(parser.class);
    return parser.class;
}
