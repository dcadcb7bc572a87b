/* What the files of this folder share: error messages and reads of whole byte ranges. */
#ifndef VM_ARCHIVE_IO_H
#define VM_ARCHIVE_IO_H

#include "archive/archive.h"

/* Sets the message. Returns false, for the caller to return in turn. */
bool archive_fail(struct archive_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Puts the formatted text and a colon before the message. Returns false. */
bool archive_blame(struct archive_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

bool archive_read_at(int fd, uint64_t offset, void *bytes, size_t size,
                     struct archive_error *error);

/* Gives `file` room for `size` bytes and a NUL, if that is within the limit. */
bool archive_file_allocate(struct archive_file *file, uint64_t size, struct archive_error *error);

/* Makes room for one more item in an array that has only ever grown by this call. Returns the
 * array, or NULL with the old one intact. */
void *archive_grow(void *items, size_t count, size_t item_size);

#endif
