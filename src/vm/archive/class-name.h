/* Class names are in modified UTF-8 and file names in UTF-8. They differ past U+FFFF, which the
 * first writes as two surrogates. Both calls return a string to free, or NULL without memory. */
#ifndef VM_ARCHIVE_CLASS_NAME_H
#define VM_ARCHIVE_CLASS_NAME_H

#include <stddef.h>

#define CLASS_SUFFIX ".class"

char *class_name_to_file(const char *class_name);

/* `stem` is a file's name without the suffix. */
char *class_name_from_stem(const char *stem, size_t length);

#endif
