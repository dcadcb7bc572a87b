/* Reads the StackMapTable attribute (JVMS 4.7.4). */
#include "verify/verifier.h"

enum frame_kind {
    SAME = 0,
    SAME_WITH_OPERAND = 64,
    RESERVED = 128,
    SAME_WITH_OPERAND_EXTENDED = 247,
    SAME_EXTENDED = 251, /* The three before it chop locals, and the three after it append. */
    FULL = 255
};

enum { ITEM_OBJECT = 7, ITEM_UNINITIALIZED = 8 };

struct reader {
    struct verifier *v;
    const uint8_t *next;
    const uint8_t *end;
    struct frame frame; /* Each entry changes the one before it. */
};

static void reject(struct reader *reader, const char *cause)
{
    verifier_malformed(reader->v, "StackMapTable format error: %s", cause);
}

static uint8_t read_byte(struct reader *reader)
{
    if (reader->next < reader->end)
        return *reader->next++;
    reject(reader, "the attribute is cut short");
    return 0;
}

static uint16_t read_word(struct reader *reader)
{
    uint8_t high = read_byte(reader);
    return (uint16_t)(high << 8 | read_byte(reader));
}

static bool is_instruction(const struct verifier *v, uint32_t offset)
{
    return offset < v->method->code_length && (v->marks[offset] & MARK_INSTRUCTION);
}

static vtype read_type(struct reader *reader)
{
    static const vtype plain[] = {
        VT_TOP, VT_INT, VT_FLOAT, VT_DOUBLE, VT_LONG, VT_NULL, VT_UNINITIALIZED_THIS};
    const struct verifier *v = reader->v;
    uint8_t item = read_byte(reader);
    if (item < COUNT_OF(plain))
        return plain[item];

    if (item == ITEM_OBJECT) {
        const struct constant *class = class_constant(v->class, read_word(reader), CONSTANT_CLASS);
        if (class)
            return vtype_named(class->class_ref->name);
        reject(reader, "bad class index");
    } else if (item == ITEM_UNINITIALIZED) {
        uint16_t offset = read_word(reader);
        if (is_instruction(v, offset) && v->method->code[offset] == OP_NEW)
            return vtype_at(VT_UNINITIALIZED, offset);
        reject(reader, "an uninitialized type does not point at a new instruction");
    }
    reject(reader, "bad verification type");
    return VT_TOP;
}

static void append_types(struct reader *reader, unsigned count, vtype *slots, uint32_t *used,
                         uint32_t room)
{
    for (unsigned i = 0; i < count && !reader->v->failed; i++) {
        vtype type = read_type(reader);
        if (*used + 1 + vtype_is_wide(type) > room) {
            reject(reader, "a frame is larger than max_locals or max_stack");
            return;
        }
        slots[(*used)++] = type;
        if (vtype_is_wide(type))
            slots[(*used)++] = VT_HALF;
    }
}

static void append_locals(struct reader *reader, unsigned count)
{
    struct frame *frame = &reader->frame;
    append_types(reader, count, frame->locals, &frame->local_count, reader->v->method->max_locals);
}

static void append_operands(struct reader *reader, unsigned count)
{
    struct frame *frame = &reader->frame;
    append_types(reader, count, frame->stack, &frame->depth, reader->v->method->max_stack);
}

static void chop_locals(struct reader *reader, unsigned count)
{
    struct frame *frame = &reader->frame;
    for (; count > 0 && frame->local_count > 0; count--)
        frame->local_count -= frame->locals[frame->local_count - 1] == VT_HALF ? 2 : 1;
    if (count > 0)
        reject(reader, "a frame chops more locals than there are");
}

/* Returns the entry's offset delta. */
static uint32_t read_entry(struct reader *reader, uint8_t kind)
{
    reader->frame.depth = 0;
    if (kind < RESERVED) {
        append_operands(reader, kind >= SAME_WITH_OPERAND);
        return kind % SAME_WITH_OPERAND;
    }
    if (kind < SAME_WITH_OPERAND_EXTENDED) {
        reject(reader, "reserved frame type");
        return 0;
    }

    uint16_t delta = read_word(reader);
    if (kind == SAME_WITH_OPERAND_EXTENDED) {
        append_operands(reader, 1);
    } else if (kind <= SAME_EXTENDED) {
        chop_locals(reader, SAME_EXTENDED - kind);
    } else if (kind < FULL) {
        append_locals(reader, kind - SAME_EXTENDED);
    } else {
        reader->frame.local_count = 0;
        append_locals(reader, read_word(reader));
        append_operands(reader, read_word(reader));
    }
    return delta;
}

/* An entry that adds no local shares the array of the frame before it. */
static struct frame *keep_frame(struct reader *reader, const struct frame *before, uint8_t kind)
{
    struct verifier *v = reader->v;
    const struct frame *read = &reader->frame;
    struct frame *frame = arena_copy(&v->arena, read, sizeof *frame);
    frame->stack = verifier_keep(v, read->stack, read->depth);
    frame->locals = before && kind <= SAME_EXTENDED
                        ? before->locals
                        : verifier_keep(v, read->locals, read->local_count);

    frame->needs_constructor = false;
    for (uint32_t i = 0; i < read->local_count; i++)
        frame->needs_constructor |= read->locals[i] == VT_UNINITIALIZED_THIS;
    verifier_spend(v, read->local_count);
    return frame;
}

void verify_read_stack_map(struct verifier *v)
{
    const struct method *method = v->method;
    if (!method->stack_map)
        return;
    struct reader reader = {v, method->stack_map, method->stack_map + method->stack_map_length,
                            v->frame};
    reader.frame.locals = ARENA_NEW(&v->arena, vtype, method->max_locals + method->max_stack + 1);
    reader.frame.stack = reader.frame.locals + method->max_locals;
    memcpy(reader.frame.locals, v->frame.locals, v->frame.local_count * sizeof(vtype));

    struct frame *frame = NULL;
    uint32_t offset = 0;
    for (unsigned left = read_word(&reader); left > 0 && !v->failed; left--, offset++) {
        uint8_t kind = read_byte(&reader);
        offset += read_entry(&reader, kind);
        if (!is_instruction(v, offset)) {
            verifier_fail(v, "StackMapTable error: no instruction begins at offset %u", offset);
            return;
        }
        frame = keep_frame(&reader, frame, kind);
        v->frames[offset] = frame;
    }
    if (reader.next != reader.end)
        reject(&reader, "bytes follow the last frame");
}
