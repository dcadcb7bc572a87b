/* What a class file says of itself: its version, its flags, its name and its supertypes. */
#include "classfile/parser.h"

#define CLASS_MAGIC 0xCAFEBABE
#define OLDEST_VERSION 45
#define FIRST_VERSION_WITH_MODULES 53
#define FIRST_VERSION_WITH_PREVIEWS 56

static bool check_version(struct parser *parser, unsigned major, unsigned minor)
{
    static const char error[] = "java/lang/UnsupportedClassVersionError";
    if (major > NEWEST_CLASS_VERSION)
        return parser_refuse(parser, error,
                             "%s has been compiled by a more recent version of the Java Runtime "
                             "(class file version %u.%u), this version of the Java Runtime only "
                             "recognizes class file versions up to %d.0",
                             parser_file_name(parser), major, minor, NEWEST_CLASS_VERSION);
    if (major < OLDEST_VERSION)
        return parser_refuse(
            parser, error,
            "%s (class file version %u.%u) was compiled with an invalid major version",
            parser_file_name(parser), major, minor);
    if (major >= FIRST_VERSION_WITH_PREVIEWS && minor != 0)
        return parser_refuse(parser, error, "%s (class file version %u.%u) %s",
                             parser_file_name(parser), major, minor,
                             minor == UINT16_MAX
                                 ? "uses preview features, which are not supported"
                                 : "was compiled with an invalid non-zero minor version");
    return true;
}

bool parse_header(struct parser *parser)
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
        return parser_refuse(parser, "java/lang/NoClassDefFoundError", "%s (wrong name: %s)",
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
    return is_class_name(name) || parser_fail(parser, "Illegal class name \"%s\"", name->text);
}

bool parse_class_names(struct parser *parser)
{
    struct class *class = parser->class;
    class->flags = read_u2(parser);
    if ((class->flags & ACC_MODULE) && class->major_version >= FIRST_VERSION_WITH_MODULES)
        return parser_refuse(parser, "java/lang/NoClassDefFoundError",
                             "%s is not a class because access_flag ACC_MODULE is set",
                             parser_file_name(parser));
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
    parser->super_name = super;
    parser->interface_names = interfaces;
    return true;
}
