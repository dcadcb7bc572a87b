/* invokedynamic without method handles. For each bootstrap method that javac uses, the VM writes a
 * hidden class with a static method that does what the call site would.
 *
 * That code is not verified. So a generator checks the shape of everything that it takes from the
 * class file, and casts wherever two types differ. */
#ifndef VM_LINK_DYNAMIC_SITE_H
#define VM_LINK_DYNAMIC_SITE_H

#include "classfile/writer.h"

#define SITE_METHOD "call$site"
#define OBJECT_TYPE "Ljava/lang/Object;"
#define STRING_TYPE "Ljava/lang/String;"

/* A method descriptor, taken apart into the descriptors of its types. There is room for a receiver
 * in front. */
struct signature {
    unsigned count;
    unsigned slots;
    const char *parameters[MAX_PARAMETER_SLOTS + 1];
    const char *result;
};

struct site {
    const struct class *host;
    const struct member_ref *member; /* The site's name and descriptor. */
    struct signature signature;
    const struct bootstrap_method *bootstrap;
    unsigned next_argument;
    struct class_writer writer;
    struct arena scratch;
};

/* Each writes SITE_METHOD, or returns false if the site is not as its bootstrap method demands. */
bool write_plain_concat(struct site *site);
bool write_recipe_concat(struct site *site);
bool write_lambda(struct site *site);
bool write_extended_lambda(struct site *site);
bool write_record_method(struct site *site);

/* The next static argument; NULL if there is none, or if it has another tag. CONSTANT_UNUSED takes
 * any. */
const struct constant *site_argument(struct site *site, enum constant_tag tag);

void site_end_method(struct site *site, unsigned max_stack);

/* Texts that last as long as the site. */
const char *site_text(struct site *site, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
const char *type_of_class(struct site *site, const struct symbol *class_name);
const char *class_of_type(struct site *site, const char *type);

void parse_signature(struct site *site, const struct symbol *descriptor,
                     struct signature *signature);

static inline bool is_reference_type(const char *type)
{
    return *type == TYPE_REFERENCE || *type == '[';
}

/* "java/lang/Integer" for 'I'; NULL for anything but a primitive type that has values. */
const char *box_class(char kind);

void site_call(struct site *site, enum opcode opcode, const char *class_name, const char *name,
               const char *descriptor);

/* A StringBuilder on the operand stack: made, appended to, and turned into a string. */
void site_new_builder(struct site *site);
void site_append(struct site *site, const char *type);
void site_append_text(struct site *site, const char *text, size_t length);
void site_built_string(struct site *site);

#endif
