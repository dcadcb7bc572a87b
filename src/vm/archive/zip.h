/* A reader of zip files, which jars and jmods are. It reads with pread() and maps nothing, so a
 * file that is rewritten under a running VM gives an error, never a SIGBUS. */
#ifndef VM_ARCHIVE_ZIP_H
#define VM_ARCHIVE_ZIP_H

#include "archive/archive.h"

struct zip_entry {
    const char *name; /* Not terminated. */
    uint64_t header_offset;
    uint64_t packed_size;
    uint64_t size;
    uint32_t crc;
    uint16_t name_length;
    uint16_t method;
    bool encrypted;
};

struct zip {
    int fd;
    uint64_t start;            /* Where offsets count from: after a jmod's magic or a script. */
    uint64_t data_size;        /* From `start` to the central directory. */
    uint8_t *directory;        /* Holds the names. */
    struct zip_entry *entries; /* Sorted by name; of two with one name, only the later. */
    size_t entry_count;
};

/* Reads the central directory. The descriptor stays the caller's, and must outlive `zip`. */
bool zip_open(struct zip *zip, int fd, uint64_t file_size, struct archive_error *error);
void zip_close(struct zip *zip);

/* Finds the entry whose name is `folder` followed by `name`, or returns NULL. */
const struct zip_entry *zip_find(const struct zip *zip, const char *folder, const char *name);

/* Unpacks an entry and checks its CRC. */
bool zip_read(const struct zip *zip, const struct zip_entry *entry, struct archive_file *file,
              struct archive_error *error);

#endif
