/* What the files of the class file parser share.
 *
 * A read past the end gives zeroes and sets `is_truncated`, which then overrides whatever error
 * those zeroes lead to. So a step reads freely, and only has to stop at its first error. */
#ifndef VM_CLASSFILE_PARSING_H
#define VM_CLASSFILE_PARSING_H

#include "classfile/class.h"
#include "util/memory.h"
#include "verify/verify.h"

/* The distinct descriptors and class names of one class file. Each descriptor is parsed once,
 * however many members and references have it. */
struct descriptor_pool {
    struct arena scratch;
    struct map by_text;    /* From a symbol to its pooled_descriptor. */
    struct list entries;   /* The same descriptors, in the order of the file. */
    struct map class_refs; /* From a name to its class_ref. */
    struct list ref_queue; /* The class_ref of each reference type in `entries`, in order. */
};

struct parser {
    struct thread *thread;
    struct class *class;
    const struct symbol *expected_name;
    const uint8_t *at;
    const uint8_t *end;
    bool is_truncated;
    struct descriptor_pool descriptors;
};

/* Throws ClassFormatError, with " in class file X" after the message. */
bool parser_fail(struct parser *parser, const char *format, ...) VM_PRINTF(2, 3);

/* Returns NULL if the file is too short. */
static inline const uint8_t *read_bytes(struct parser *parser, size_t count)
{
    if (count > (size_t)(parser->end - parser->at)) {
        parser->at = parser->end;
        parser->is_truncated = true;
        return NULL;
    }
    parser->at += count;
    return parser->at - count;
}

static inline uint8_t read_u1(struct parser *parser)
{
    const uint8_t *bytes = read_bytes(parser, 1);
    return bytes ? bytes[0] : 0;
}

static inline uint16_t read_u2(struct parser *parser)
{
    const uint8_t *bytes = read_bytes(parser, 2);
    return bytes ? bytes[0] << 8 | bytes[1] : 0;
}

static inline uint32_t read_u4(struct parser *parser)
{
    uint32_t high = read_u2(parser);
    return high << 16 | read_u2(parser);
}

/* Reads the length of a table whose items take at least `item_size` bytes each. It is 0 if the file
 * cannot hold them, so that no memory is spent on a count that lies. */
static inline uint16_t read_count(struct parser *parser, size_t item_size)
{
    uint16_t count = read_u2(parser);
    if (count * item_size <= (size_t)(parser->end - parser->at))
        return count;
    read_bytes(parser, count * item_size);
    return 0;
}

/* constants.c. Those that return a pointer throw on a bad index; `what` says where it stood. */
bool parse_constant_pool(struct parser *parser);
struct constant *parser_constant(struct parser *parser, uint16_t index, enum constant_tag tag,
                                 const char *what);
const struct symbol *read_utf8(struct parser *parser, const char *what);
const struct symbol *read_class_name(struct parser *parser, const char *what);

/* members.c */
bool parse_fields(struct parser *parser);
bool parse_methods(struct parser *parser);

/* attributes.c. A reader gets the item that the attribute belongs to, and must consume exactly the
 * attribute's `length`. A table of kinds ends with an entry of zeroes. */
struct attribute_kind {
    const char *name;
    uint16_t since_version;
    bool may_repeat;
    bool (*read)(struct parser *parser, void *item, uint32_t length);
};

bool parse_attributes(struct parser *parser, enum attribute_place place,
                      const struct attribute_kind *kinds, void *item);
bool parse_class_attributes(struct parser *parser);

/* descriptor-pool.c. The two that add check the syntax; `name` is for their message. */
bool descriptor_pool_open(struct parser *parser);
void descriptor_pool_close(struct descriptor_pool *pool);
bool add_field_descriptor(struct parser *parser, const struct symbol *name,
                          const struct symbol *text);
bool add_method_descriptor(struct parser *parser, const struct symbol *name,
                           const struct symbol *text, bool has_receiver);
bool create_class_refs(struct parser *parser);
bool allocate_descriptors(struct parser *parser);
bool set_class_refs(struct parser *parser);
bool parse_field_descriptors(struct parser *parser);
bool parse_method_descriptors(struct parser *parser);
bool parse_constant_descriptors(struct parser *parser);

#endif
