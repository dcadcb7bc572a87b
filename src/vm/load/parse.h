/* From the bytes of a class file to a struct class: the "load" rows of the table. */
#ifndef VM_LOAD_PARSE_H
#define VM_LOAD_PARSE_H

#include "classfile/class.h"

/* Loads the supertypes too, but records nothing. `name`, unless it is NULL, is the name that the
 * file must have. Returns NULL with a LinkageError pending. */
struct class *class_parse(struct thread *thread, struct loader *loader, const struct symbol *name,
                          const uint8_t *bytes, size_t size);

#endif
