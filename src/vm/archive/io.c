#include "archive/io.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool archive_fail(struct archive_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool archive_blame(struct archive_error *error, const char *format, ...)
{
    /* A long file name gives way, so that the cause always fits. */
    char culprit[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(culprit, sizeof culprit, format, arguments);
    va_end(arguments);

    struct archive_error cause = *error;
    return archive_fail(error, "%s: %s", culprit, cause.message);
}

bool archive_read_at(int fd, uint64_t offset, void *bytes, size_t size, struct archive_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(fd, (uint8_t *)bytes + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            return archive_fail(error, "the file is truncated");
        else if (errno != EINTR)
            return archive_fail(error, "%m");
    }
    return true;
}

bool archive_file_allocate(struct archive_file *file, uint64_t size, struct archive_error *error)
{
    if (size > ARCHIVE_MAX_FILE_BYTES)
        return archive_fail(error, "its %" PRIu64 " bytes are over the limit of %zu MiB", size,
                            ARCHIVE_MAX_FILE_BYTES >> 20);
    file->bytes = malloc(size + 1);
    if (!file->bytes)
        return archive_fail(error, "out of memory");
    file->bytes[size] = 0;
    file->size = size;
    return true;
}

void *archive_grow(void *items, size_t count, size_t item_size)
{
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? reallocarray(items, count ? 2 * count : 1, item_size) : items;
}
