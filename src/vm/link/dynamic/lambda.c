/* Lambdas and method references. The hidden class implements the interface, keeps what the site
 * captures in its fields, and passes those and its own arguments on to the target. */
#include "link/dynamic/site.h"

/* The flags of LambdaMetafactory.altMetafactory. */
enum { FLAG_SERIALIZABLE = 1, FLAG_MARKERS = 2, FLAG_BRIDGES = 4 };

/* Beside the target's arguments: a new object twice, or a value that is being widened. */
#define EXTRA_STACK 4

struct lambda {
    const struct symbol *erased;   /* The descriptor of the interface's method. */
    struct signature instantiated; /* The same, with the types that its generic ones have here. */
    enum handle_kind kind;
    const struct constant *target;
    struct signature actual; /* The target's, with any receiver in front. */
};

static void emit_cast(struct site *site, const char *from, const char *to)
{
    if (strcmp(from, to) != 0 && strcmp(to, OBJECT_TYPE) != 0)
        writer_class_op(&site->writer, OP_CHECKCAST, class_of_type(site, to));
}

static bool emit_widening(struct site *site, char from, char to)
{
    static const struct {
        const char *from;
        char to;
        enum opcode opcode;
    } widenings[] = {
        {"B", 'S', OP_NOP}, {"BSC", 'I', OP_NOP},  {"BSCI", 'J', OP_I2L}, {"BSCI", 'F', OP_I2F},
        {"J", 'F', OP_L2F}, {"BSCI", 'D', OP_I2D}, {"J", 'D', OP_L2D},    {"F", 'D', OP_F2D},
    };
    for (size_t i = 0; i < sizeof widenings / sizeof *widenings; i++) {
        if (widenings[i].to == to && strchr(widenings[i].from, from)) {
            writer_op(&site->writer, widenings[i].opcode);
            return true;
        }
    }
    return from == to;
}

/* The primitive type of a box such as "Ljava/lang/Integer;", or 0. */
static char unboxed_kind(struct site *site, const char *type)
{
    const char *name = class_of_type(site, type);
    for (const char *kind = "ZBCSIJFD"; *kind; kind++) {
        if (strcmp(name, box_class(*kind)) == 0)
            return *kind;
    }
    return 0;
}

static bool emit_unboxing(struct site *site, const char *from, char to)
{
    char kind = unboxed_kind(site, from);
    const char *box = box_class(kind);
    if (!box) {
        kind = to;
        box = to == TYPE_BOOLEAN || to == TYPE_CHAR ? box_class(to) : "java/lang/Number";
        writer_class_op(&site->writer, OP_CHECKCAST, box);
    }
    site_call(site, OP_INVOKEVIRTUAL, box,
              site_text(site, "%sValue", type_keyword((enum type_kind)kind)),
              site_text(site, "()%c", kind));
    return emit_widening(site, kind, to);
}

/* Converts the value on top of the stack. Neither type is void. */
static bool emit_conversion(struct site *site, const char *from, const char *to)
{
    if (!is_reference_type(to))
        return is_reference_type(from) ? emit_unboxing(site, from, *to)
                                       : emit_widening(site, *from, *to);
    if (!is_reference_type(from)) {
        const char *box = box_class(*from);
        site_call(site, OP_INVOKESTATIC, box, "valueOf", site_text(site, "(%s)L%s;", from, box));
        from = site_text(site, "L%s;", box);
    }
    emit_cast(site, from, to);
    return true;
}

static const char *capture_name(struct site *site, unsigned index)
{
    return site_text(site, "arg$%u", index + 1);
}

static void emit_own_field(struct site *site, enum opcode opcode, const char *name,
                           const char *type)
{
    writer_member_op(&site->writer, opcode, CONSTANT_FIELDREF, site->writer.name, name, type);
}

static bool emit_arguments(struct site *site, const struct lambda *lambda,
                           const struct signature *given)
{
    const struct signature *captured = &site->signature;
    const char *const *wanted = lambda->actual.parameters;
    for (unsigned i = 0; i < captured->count; i++) {
        writer_load(&site->writer, OBJECT_TYPE, 0);
        emit_own_field(site, OP_GETFIELD, capture_name(site, i), captured->parameters[i]);
        if (!emit_conversion(site, captured->parameters[i], *wanted++))
            return false;
    }
    for (unsigned i = 0, slot = 1; i < given->count; i++) {
        const char *type = given->parameters[i];
        const char *instantiated = lambda->instantiated.parameters[i];
        writer_load(&site->writer, type, slot);
        slot += type_slots((enum type_kind)type[0]);
        if (!emit_conversion(site, type, instantiated) ||
            !emit_conversion(site, instantiated, *wanted++))
            return false;
    }
    return true;
}

static void emit_target_call(struct site *site, const struct lambda *lambda)
{
    static const enum opcode opcodes[] = {
        [REF_INVOKE_VIRTUAL] = OP_INVOKEVIRTUAL,     [REF_INVOKE_STATIC] = OP_INVOKESTATIC,
        [REF_INVOKE_SPECIAL] = OP_INVOKESPECIAL,     [REF_NEW_INVOKE_SPECIAL] = OP_INVOKESPECIAL,
        [REF_INVOKE_INTERFACE] = OP_INVOKEINTERFACE,
    };
    const struct member_ref *target = lambda->target->member;
    writer_member_op(&site->writer, opcodes[lambda->kind], lambda->target->tag,
                     target->class_ref->name->text, target->name->text, target->descriptor->text);
}

static bool write_forwarder(struct site *site, const struct lambda *lambda,
                            const struct symbol *descriptor)
{
    struct signature given;
    parse_signature(site, descriptor, &given);
    if (given.count != lambda->instantiated.count)
        return false;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) {
        writer_class_op(&site->writer, OP_NEW, class_of_type(site, lambda->actual.result));
        writer_op(&site->writer, OP_DUP);
    }
    if (!emit_arguments(site, lambda, &given))
        return false;
    emit_target_call(site, lambda);

    const char *result = lambda->actual.result;
    if (*given.result != TYPE_VOID &&
        (*result == TYPE_VOID || !emit_conversion(site, result, given.result)))
        return false;
    writer_return(&site->writer, given.result);
    writer_end_method(&site->writer, ACC_PUBLIC, site->member->name->text, descriptor->text,
                      lambda->actual.slots + EXTRA_STACK, given.slots + 1);
    return true;
}

/* A site that captures nothing gives the same object every time, as `java`'s do. */
static void emit_shared_instance(struct site *site)
{
    struct class_writer *writer = &site->writer;
    const char *type = site->signature.result;
    writer_add_field(writer, ACC_PRIVATE | ACC_STATIC, "instance", type);
    emit_own_field(site, OP_GETSTATIC, "instance", type);
    size_t is_made = writer_branch(writer, OP_IFNONNULL);
    writer_class_op(writer, OP_NEW, writer->name);
    emit_own_field(site, OP_PUTSTATIC, "instance", type);
    writer_land_branch(writer, is_made);
    emit_own_field(site, OP_GETSTATIC, "instance", type);
}

/* The class has no constructor: Object's does nothing, and no verifier asks for it. */
static void emit_capturing_instance(struct site *site)
{
    struct class_writer *writer = &site->writer;
    writer_class_op(writer, OP_NEW, writer->name);
    for (unsigned i = 0, slot = 0; i < site->signature.count; i++) {
        const char *type = site->signature.parameters[i];
        const char *name = capture_name(site, i);
        writer_add_field(writer, ACC_PRIVATE, name, type);
        writer_op(writer, OP_DUP);
        writer_load(writer, type, slot);
        emit_own_field(site, OP_PUTFIELD, name, type);
        slot += type_slots((enum type_kind)type[0]);
    }
}

static void describe_target(struct site *site, struct lambda *lambda)
{
    const struct member_ref *target = lambda->target->member;
    struct signature *actual = &lambda->actual;
    parse_signature(site, target->descriptor, actual);
    if (lambda->kind == REF_INVOKE_STATIC)
        return;
    const char *owner = type_of_class(site, target->class_ref->name);
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) {
        actual->result = owner;
        return;
    }
    memmove(actual->parameters + 1, actual->parameters, actual->count * sizeof(char *));
    actual->parameters[0] = owner;
    actual->count++;
    actual->slots++;
}

static bool write_class(struct site *site, struct lambda *lambda)
{
    const struct constant *erased = site_argument(site, CONSTANT_METHOD_TYPE);
    const struct constant *handle = site_argument(site, CONSTANT_METHOD_HANDLE);
    const struct constant *instantiated = site_argument(site, CONSTANT_METHOD_TYPE);
    if (!erased || !handle || !instantiated || handle->first < REF_INVOKE_VIRTUAL ||
        *site->signature.result != TYPE_REFERENCE)
        return false;
    lambda->erased = erased->symbol;
    lambda->kind = handle->first;
    lambda->target = &site->host->constants[handle->second];
    parse_signature(site, instantiated->symbol, &lambda->instantiated);
    describe_target(site, lambda);
    if (lambda->actual.count != site->signature.count + lambda->instantiated.count)
        return false;

    writer_add_interface(&site->writer, class_of_type(site, site->signature.result));
    if (site->signature.count == 0)
        emit_shared_instance(site);
    else
        emit_capturing_instance(site);
    writer_op(&site->writer, OP_ARETURN);
    site_end_method(site, EXTRA_STACK);
    return write_forwarder(site, lambda, lambda->erased);
}

bool write_lambda(struct site *site)
{
    struct lambda lambda;
    return write_class(site, &lambda);
}

/* Returns -1 if the next argument is no number. */
static int32_t read_number(struct site *site)
{
    const struct constant *number = site_argument(site, CONSTANT_INTEGER);
    return number ? number->int_value : -1;
}

static bool add_markers(struct site *site, int32_t flags)
{
    static const char serializable[] = "java/io/Serializable";
    bool is_serializable = strcmp(class_of_type(site, site->signature.result), serializable) == 0;
    int32_t count = flags & FLAG_MARKERS ? read_number(site) : 0;
    for (int32_t i = 0; i < count; i++) {
        const struct constant *marker = site_argument(site, CONSTANT_CLASS);
        if (!marker)
            return false;
        writer_add_interface(&site->writer, marker->class_ref->name->text);
        is_serializable |= symbol_is(marker->class_ref->name, serializable);
    }
    if ((flags & FLAG_SERIALIZABLE) && !is_serializable)
        writer_add_interface(&site->writer, serializable);
    return count >= 0;
}

static bool add_bridges(struct site *site, const struct lambda *lambda)
{
    int32_t count = read_number(site);
    for (int32_t i = 0; i < count; i++) {
        const struct constant *bridge = site_argument(site, CONSTANT_METHOD_TYPE);
        if (!bridge ||
            (bridge->symbol != lambda->erased && !write_forwarder(site, lambda, bridge->symbol)))
            return false;
    }
    return count >= 0;
}

bool write_extended_lambda(struct site *site)
{
    struct lambda lambda;
    if (!write_class(site, &lambda))
        return false;
    int32_t flags = read_number(site);
    return flags >= 0 && add_markers(site, flags) &&
           (!(flags & FLAG_BRIDGES) || add_bridges(site, &lambda));
}
