/* The format checks of JVMS 4.8 that parsing itself does not need. Old class files are held to the
 * rules of their day, since compilers then wrote flags that are illegal now. */
#include "classfile/parser.h"

#define VISIBILITY (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)

/* What is illegal, and the name that shows it. */
struct flaw {
    const char *what;
    const struct symbol *name;
};

static const struct flaw no_flaw;

static bool has_several(unsigned flags)
{
    return flags & (flags - 1);
}

static unsigned since(const struct class *class, unsigned version, unsigned flags)
{
    return class->major_version >= version ? flags : 0;
}

static bool is_field_name(const struct symbol *name)
{
    return name->length > 0 && !strpbrk(name->text, ".;[/");
}

static bool is_plain_method_name(const struct symbol *name)
{
    return name->length > 0 && !strpbrk(name->text, ".;[/<>");
}

bool is_class_name(const struct symbol *name)
{
    if (name->text[0] == '[')
        return descriptor_skip_field(name->text) == name->text + name->length;
    for (const char *part = name->text;; part++) {
        size_t length = strcspn(part, ".;[/");
        part += length;
        if (length == 0 || *part != '/')
            return length > 0 && *part == '\0';
    }
}

static bool returns_void(const struct symbol *descriptor)
{
    return descriptor->text[descriptor->length - 1] == TYPE_VOID;
}

static bool is_descriptor(const char *text)
{
    if (*text == '(') {
        for (text++; text && *text != ')';)
            text = descriptor_skip_field(text);
        if (!text || !strcmp(++text, "V"))
            return text != NULL;
    }
    text = descriptor_skip_field(text);
    return text && *text == '\0';
}

static struct flaw check_name_and_type(const struct class *class, const struct symbol *name,
                                       const struct symbol *descriptor)
{
    if (descriptor->text[0] != '(')
        return is_field_name(name) ? no_flaw : (struct flaw){"Illegal field name", name};
    if (is_plain_method_name(name))
        return no_flaw;
    bool is_initializer = symbol_is(name, "<clinit>");
    if (!is_initializer && !symbol_is(name, "<init>"))
        return (struct flaw){"Illegal method name", name};
    bool takes_nothing = is_initializer && class->major_version >= JAVA_7;
    if (!returns_void(descriptor) || (takes_nothing && descriptor->text[1] != ')'))
        return (struct flaw){"Illegal signature of method", name};
    return no_flaw;
}

static struct flaw check_handle(const struct class *class, const struct constant *handle)
{
    const struct constant *target = &class->constants[handle->second];
    const struct symbol *name = target->member->name;
    if (target->tag == CONSTANT_FIELDREF)
        return no_flaw;
    if (symbol_is(name, "<init>") != (handle->first == REF_NEW_INVOKE_SPECIAL))
        return (struct flaw){"Wrong kind of method handle for", name};
    if (target->tag == CONSTANT_INTERFACE_METHODREF && handle->first != REF_INVOKE_INTERFACE &&
        class->major_version < JAVA_8)
        return (struct flaw){"Wrong kind of method handle for interface method", name};
    return no_flaw;
}

static struct flaw check_constant(const struct class *class, const struct constant *constant)
{
    switch (constant->tag) {
    case CONSTANT_CLASS:
        if (!is_class_name(constant->class_ref->name))
            return (struct flaw){"Illegal class name", constant->class_ref->name};
        return no_flaw;
    case CONSTANT_NAME_AND_TYPE: {
        const struct symbol *descriptor = class->constants[constant->second].symbol;
        if (!is_descriptor(descriptor->text))
            return (struct flaw){"Illegal signature", descriptor};
        return check_name_and_type(class, class->constants[constant->first].symbol, descriptor);
    }
    case CONSTANT_METHODREF:
        if (symbol_is(constant->member->name, "<clinit>"))
            return (struct flaw){"Illegal reference to method", constant->member->name};
        return no_flaw;
    case CONSTANT_METHOD_HANDLE:
        return check_handle(class, constant);
    default:
        return no_flaw;
    }
}

static bool has_legal_class_flags(const struct class *class)
{
    unsigned flags = class->flags;
    if (!class_is_interface(class))
        return !has_several(flags & (ACC_ABSTRACT | ACC_FINAL)) &&
               !(flags & since(class, JAVA_5, ACC_ANNOTATION));
    unsigned needed = since(class, JAVA_6, ACC_ABSTRACT);
    return (flags & needed) == needed &&
           !(flags & (ACC_FINAL | since(class, JAVA_5, ACC_SUPER | ACC_ENUM)));
}

static bool has_legal_field_flags(const struct class *class, unsigned flags)
{
    if (!class_is_interface(class))
        return !has_several(flags & VISIBILITY) && !has_several(flags & (ACC_FINAL | ACC_VOLATILE));
    unsigned constant = ACC_PUBLIC | ACC_STATIC | ACC_FINAL;
    unsigned ruled = constant | VISIBILITY | ACC_VOLATILE | ACC_TRANSIENT;
    return (flags & (ruled | since(class, JAVA_5, ACC_ENUM))) == constant;
}

static bool may_be_abstract(const struct class *class, unsigned flags)
{
    unsigned strict = class->major_version < JAVA_17 ? ACC_STRICT : 0;
    return !(flags & (ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_NATIVE |
                      since(class, JAVA_5, ACC_SYNCHRONIZED | strict)));
}

static bool has_legal_method_flags(const struct class *class, unsigned flags, bool is_constructor)
{
    if (has_several(flags & VISIBILITY) ||
        ((flags & ACC_ABSTRACT) && !may_be_abstract(class, flags)))
        return false;
    if (is_constructor)
        return !(flags & (ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT |
                          since(class, JAVA_5, ACC_BRIDGE)));
    if (!class_is_interface(class))
        return true;
    if (class->major_version < JAVA_8)
        return (flags & ACC_PUBLIC) && (flags & ACC_ABSTRACT);
    return (flags & (ACC_PUBLIC | ACC_PRIVATE)) &&
           !(flags & (ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE));
}

/* A search finds the first member of a name, so a member that it does not find is a repeat. */
static struct flaw check_field(const struct class *class, const struct field *field)
{
    if (!has_legal_field_flags(class, field->flags))
        return (struct flaw){"Illegal modifiers of field", field->name};
    if (class_declared_field(class, field->name, field->descriptor) != field)
        return (struct flaw){"Duplicate field", field->name};
    return check_name_and_type(class, field->name, field->descriptor);
}

static struct flaw check_method(const struct class *class, const struct method *method)
{
    bool is_constructor = symbol_is(method->name, "<init>");
    if (is_constructor && class_is_interface(class))
        return (struct flaw){"An interface cannot have a method", method->name};
    bool has_legal_flags = symbol_is(method->name, "<clinit>")
                               ? method->flags & ACC_STATIC
                               : has_legal_method_flags(class, method->flags, is_constructor);
    if (!has_legal_flags)
        return (struct flaw){"Illegal modifiers of method", method->name};
    if (class_declared_method(class, method->name, method->descriptor) != method)
        return (struct flaw){"Duplicate method", method->name};
    return check_name_and_type(class, method->name, method->descriptor);
}

static struct flaw check_interfaces(const struct class *class)
{
    struct flaw flaw = no_flaw;
    struct map seen = {0};
    for (unsigned i = 0; i<class->interface_count &&class->interface_count> 1; i++) {
        void **slot = map_slot(&seen, class->interfaces[i], NULL);
        if (*slot)
            flaw = (struct flaw){"Duplicate interface", class->interfaces[i]->name};
        *slot = class->interfaces[i];
    }
    map_free(&seen);
    return flaw;
}

static struct flaw find_flaw(const struct class *class)
{
    if (!has_legal_class_flags(class))
        return (struct flaw){"Illegal modifiers of class", class->name};
    struct flaw flaw = check_interfaces(class);
    for (unsigned i = 1; i < class->constant_count && !flaw.what; i++)
        flaw = check_constant(class, &class->constants[i]);
    for (unsigned i = 0; i < class->field_count && !flaw.what; i++)
        flaw = check_field(class, &class->fields[i]);
    for (unsigned i = 0; i < class->method_count && !flaw.what; i++)
        flaw = check_method(class, &class->methods[i]);
    return flaw;
}

bool check_format(struct parser *parser)
{
    struct flaw flaw = parser->checks_format ? find_flaw(parser->class) : no_flaw;
    return !flaw.what || parser_fail(parser, "%s \"%s\"", flaw.what, flaw.name->text);
}
