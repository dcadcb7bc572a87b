/* The steps of parsing a class file, which load/parse.c runs in order. One that fails returns
 * false, and leaves its error in the parser.
 *
 * A read past the end gives zeroes and sets `is_truncated`, which then overrides whatever error
 * those zeroes lead to. So a step reads freely, and only has to stop at its first error. */
#ifndef VM_CLASSFILE_PARSER_H
#define VM_CLASSFILE_PARSER_H

#include "classfile/class.h"
#include "util/memory.h"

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
    struct class *class;
    const struct symbol *expected_name;
    const uint8_t *at;
    const uint8_t *end;
    bool is_truncated;
    bool checks_format; /* Off with -Xverify:none. */
    struct descriptor_pool descriptors;

    const struct symbol *super_name; /* NULL for Object. */
    const struct symbol **interface_names;

    const char *error_class; /* Such as "java/lang/ClassFormatError"; NULL until a step fails. */
    char *error_message;     /* For the parser's owner to free. */
};

/* parser.c. The three that note an error return false. */
bool parser_refuse(struct parser *parser, const char *error_class, const char *format, ...)
    VM_PRINTF(3, 4);
bool parser_fail_truncated(struct parser *parser);

/* A ClassFormatError, with " in class file X" after the message. */
bool parser_fail(struct parser *parser, const char *format, ...) VM_PRINTF(2, 3);
const char *parser_file_name(const struct parser *parser);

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

/* header.c: the magic number and the version; and, after the constant pool, the flags and the names
 * of the class and its supertypes. */
bool parse_header(struct parser *parser);
bool parse_class_names(struct parser *parser);

/* constants.c. Those that return a pointer throw on a bad index; `what` says where it stood. */
bool parse_constant_pool(struct parser *parser);
struct constant *parser_constant(struct parser *parser, uint16_t index, enum constant_tag tag,
                                 const char *what);
const struct symbol *read_utf8(struct parser *parser, const char *what);
const struct symbol *read_class_name(struct parser *parser, const char *what);

/* members.c */
bool parse_fields(struct parser *parser);
bool parse_methods(struct parser *parser);

enum attribute_place { IN_CLASS = 1, IN_FIELD = 2, IN_METHOD = 4, IN_CODE = 8 };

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

/* attribute-layouts.c: the format checks of an attribute that the parser skips, such as Exceptions
 * or Signature. One that the specification does not define in that place passes. */
bool check_attribute_layout(struct parser *parser, enum attribute_place place,
                            const struct symbol *name, const uint8_t *body, uint32_t length);

/* format.c: the format checks of JVMS 4.8 that the parser does not need for its own safety: legal
 * names, legal combinations of flags, duplicate members, and the constant pool's finer rules. The
 * pool, the supertypes, the fields and the methods must be there. */
bool check_format(struct parser *parser);

/* Whether it is a class's name with slashes, or an array's descriptor. */
bool is_class_name(const struct symbol *name);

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
