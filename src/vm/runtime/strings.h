/* java.lang.String from C. Those that make a string return NULL with an exception pending. */
#ifndef VM_RUNTIME_STRINGS_H
#define VM_RUNTIME_STRINGS_H

#include "runtime/known.h"
#include "util/symbol.h"

/* Takes UTF-8, standard or modified. A byte that is neither becomes U+FFFD. */
struct object *string_from_utf8(struct thread *thread, const char *text);

/* "java.lang.String" for java/lang/String, and the way back. */
struct object *string_from_class_name(struct thread *thread, const struct symbol *name);
const struct symbol *string_to_class_name(const struct object *string);

/* A String[] of these texts. */
struct array *string_array_from_utf8(struct thread *thread, char *const *texts, size_t count);

/* The string in standard UTF-8 (but with U+0000 as C0 80), for the caller to free. */
char *string_to_utf8(const struct object *string);

/* The string in modified UTF-8. */
const struct symbol *string_to_symbol(const struct object *string);

/* The char[] that holds exactly the string's characters. */
static inline struct array *string_chars(const struct object *string)
{
    return OBJECT_FIELD(string, struct array *, known.string_value);
}

/* The root that holds the interned string of this text. It never moves or changes to another
 * string, so compiled code loads a literal from it. */
struct object **string_literal(struct thread *thread, const struct symbol *text);

/* The same, but it makes no string: if there is no root yet, `string` gets one, unless it is NULL.
 */
struct object **literal_root(const struct symbol *text, struct object *string);

struct object *string_intern(struct thread *thread, struct object *string);

/* For the collector. Literals are roots; other interned strings are held weakly. */
void strings_visit_roots(root_visitor *visit, void *context);
void strings_sweep(object_forwarder *forward);

#endif
