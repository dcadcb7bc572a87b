/* The central directory alone gives sizes and CRCs, so data descriptors need no reading. */
#include "archive/zip.h"

#include "archive/io.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    LOCAL_SIGNATURE = 0x04034b50,
    CENTRAL_SIGNATURE = 0x02014b50,
    END_SIGNATURE = 0x06054b50,
    END64_SIGNATURE = 0x06064b50,
    LOCATOR_SIGNATURE = 0x07064b50,
};
enum { LOCAL_SIZE = 30, CENTRAL_SIZE = 46, END_SIZE = 22, END64_SIZE = 56, LOCATOR_SIZE = 20 };
enum { METHOD_STORED = 0, METHOD_DEFLATED = 8 };
enum { FLAG_ENCRYPTED = 1, EXTRA_ZIP64 = 1, MAX_DEFLATE_RATIO = 1032 };

/* What an end record says of the central directory, and where the directory really ends. */
struct extent {
    uint64_t offset;
    uint64_t size;
    uint64_t end;
};

static uint16_t le16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static uint32_t le32(const uint8_t *bytes)
{
    return le16(bytes) | (uint32_t)le16(bytes + 2) << 16;
}

static uint64_t le64(const uint8_t *bytes)
{
    return le32(bytes) | (uint64_t)le32(bytes + 4) << 32;
}

static bool read_record(int fd, uint64_t offset, uint32_t signature, uint8_t *record, size_t size)
{
    struct archive_error ignored;
    return archive_read_at(fd, offset, record, size, &ignored) && le32(record) == signature;
}

/* Replaces the extent by that of a zip64 end record, if one comes before the plain one. */
static void widen_extent(int fd, struct extent *extent)
{
    uint8_t locator[LOCATOR_SIZE];
    uint8_t record[END64_SIZE];
    if (extent->end < LOCATOR_SIZE + END64_SIZE ||
        !read_record(fd, extent->end - LOCATOR_SIZE, LOCATOR_SIGNATURE, locator, sizeof locator))
        return;

    /* The locator's offset is wrong once something is put before the archive, so it comes last. */
    uint64_t position = extent->end - LOCATOR_SIZE - END64_SIZE;
    if (!read_record(fd, position, END64_SIGNATURE, record, sizeof record)) {
        position = le64(locator + 8);
        if (position >= extent->end ||
            !read_record(fd, position, END64_SIGNATURE, record, sizeof record))
            return;
    }
    *extent = (struct extent){le64(record + 48), le64(record + 40), position};
}

/* A comment may hold the end signature too, so a candidate must point at a directory. */
static bool is_directory_at(int fd, const struct extent *extent, bool ends_file)
{
    uint8_t signature[4];
    if (extent->size > extent->end || extent->offset > extent->end - extent->size)
        return false;
    if (extent->size == 0)
        return ends_file;
    return read_record(fd, extent->end - extent->size, CENTRAL_SIGNATURE, signature, 4);
}

static bool scan_tail(int fd, const uint8_t *tail, size_t size, uint64_t base,
                      struct extent *extent, struct archive_error *error)
{
    const char *cause = "it has no zip end record, so it is truncated or not an archive";
    for (size_t after = size; after >= END_SIZE; after--) {
        const uint8_t *record = tail + after - END_SIZE;
        if (le32(record) != END_SIGNATURE)
            continue;
        *extent = (struct extent){le32(record + 16), le32(record + 12), base + after - END_SIZE};
        widen_extent(fd, extent);
        if (is_directory_at(fd, extent, after + le16(record + 20) == size))
            return true;
        cause = "its end record does not point at a central directory";
    }
    return archive_fail(error, "%s", cause);
}

static bool find_directory(int fd, uint64_t file_size, struct extent *extent,
                           struct archive_error *error)
{
    /* Few archives have a comment, so a short tail is tried before the longest possible one. */
    static const size_t tail_sizes[] = {END_SIZE, END_SIZE + UINT16_MAX};
    if (file_size == 0)
        return archive_fail(error, "the file is empty");

    bool found = false;
    for (size_t i = 0; i < 2 && !found; i++) {
        size_t size = file_size < tail_sizes[i] ? file_size : tail_sizes[i];
        uint8_t *tail = malloc(size);
        if (!tail)
            return archive_fail(error, "out of memory");
        found = archive_read_at(fd, file_size - size, tail, size, error) &&
                scan_tail(fd, tail, size, file_size - size, extent, error);
        free(tail);
    }
    return found;
}

/* A zip64 extra field holds, in a fixed order, just the values that overflowed. */
static void widen_entry(struct zip_entry *entry, const uint8_t *extra, size_t size)
{
    uint64_t *values[] = {&entry->size, &entry->packed_size, &entry->header_offset};
    for (size_t at = 0; at + 4 <= size; at += 4 + le16(extra + at + 2)) {
        size_t end = at + 4 + le16(extra + at + 2);
        if (le16(extra + at) != EXTRA_ZIP64 || end > size)
            continue;
        for (size_t i = 0, next = at + 4; i < 3 && next + 8 <= end; i++) {
            if (*values[i] == UINT32_MAX) {
                *values[i] = le64(extra + next);
                next += 8;
            }
        }
        return;
    }
}

/* Returns the size of the record, or 0 if there is no whole one. */
static size_t parse_entry(const uint8_t *record, size_t room, struct zip_entry *entry)
{
    if (room < CENTRAL_SIZE || le32(record) != CENTRAL_SIGNATURE)
        return 0;
    uint16_t name_length = le16(record + 28);
    uint16_t extra_length = le16(record + 30);
    size_t size = (size_t)CENTRAL_SIZE + name_length + extra_length + le16(record + 32);
    if (size > room)
        return 0;

    *entry = (struct zip_entry){
        .name = (const char *)record + CENTRAL_SIZE,
        .name_length = name_length,
        .encrypted = le16(record + 8) & FLAG_ENCRYPTED,
        .method = le16(record + 10),
        .crc = le32(record + 16),
        .packed_size = le32(record + 20),
        .size = le32(record + 24),
        .header_offset = le32(record + 42),
    };
    widen_entry(entry, record + CENTRAL_SIZE + name_length, extra_length);
    return size;
}

static int compare_bytes(const char *a, size_t a_length, const char *b, size_t b_length)
{
    int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

static int compare_names(const struct zip_entry *a, const struct zip_entry *b)
{
    return compare_bytes(a->name, a->name_length, b->name, b->name_length);
}

static int compare_entries(const void *left, const void *right)
{
    const struct zip_entry *a = left;
    const struct zip_entry *b = right;
    int order = compare_names(a, b);
    return order ? order : (a->name > b->name) - (a->name < b->name);
}

/* The entry count of the end record is not used: tools without zip64 let it wrap at 65,536. */
static bool index_entries(struct zip *zip, size_t size, struct archive_error *error)
{
    size_t count = 0;
    for (size_t at = 0; at < size; count++) {
        size_t used = parse_entry(zip->directory + at, size - at, &zip->entries[count]);
        if (!used)
            return archive_fail(error, "entry %zu of its central directory is damaged", count + 1);
        at += used;
    }

    qsort(zip->entries, count, sizeof *zip->entries, compare_entries);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || compare_names(&zip->entries[i], &zip->entries[i + 1]) != 0)
            zip->entries[zip->entry_count++] = zip->entries[i];
    }
    return true;
}

static bool read_directory(struct zip *zip, const struct extent *extent,
                           struct archive_error *error)
{
    if (extent->size > ARCHIVE_MAX_DIRECTORY_BYTES)
        return archive_fail(error, "its central directory is over the limit of %zu MiB",
                            ARCHIVE_MAX_DIRECTORY_BYTES >> 20);
    uint64_t position = extent->end - extent->size;
    zip->start = position - extent->offset;
    zip->data_size = extent->offset;
    zip->directory = malloc(extent->size + 1);
    zip->entries = malloc((extent->size / CENTRAL_SIZE + 1) * sizeof *zip->entries);
    if (!zip->directory || !zip->entries)
        return archive_fail(error, "out of memory");
    return archive_read_at(zip->fd, position, zip->directory, extent->size, error) &&
           index_entries(zip, extent->size, error);
}

bool zip_open(struct zip *zip, int fd, uint64_t file_size, struct archive_error *error)
{
    struct extent extent = {0};
    *zip = (struct zip){.fd = fd};
    if (find_directory(fd, file_size, &extent, error) && read_directory(zip, &extent, error))
        return true;
    zip_close(zip);
    return false;
}

void zip_close(struct zip *zip)
{
    free(zip->directory);
    free(zip->entries);
    *zip = (struct zip){.fd = -1};
}

struct key {
    const char *folder;
    const char *name;
    size_t folder_length;
    size_t name_length;
};

static int compare_key(const void *left, const void *right)
{
    const struct key *key = left;
    const struct zip_entry *entry = right;
    size_t head = key->folder_length < entry->name_length ? key->folder_length : entry->name_length;
    int order = compare_bytes(key->folder, key->folder_length, entry->name, head);
    if (order)
        return order;
    return compare_bytes(key->name, key->name_length, entry->name + head,
                         entry->name_length - head);
}

const struct zip_entry *zip_find(const struct zip *zip, const char *folder, const char *name)
{
    struct key key = {folder, name, strlen(folder), strlen(name)};
    return bsearch(&key, zip->entries, zip->entry_count, sizeof *zip->entries, compare_key);
}

static bool check_packing(const struct zip_entry *entry, struct archive_error *error)
{
    if (entry->encrypted)
        return archive_fail(error, "it is encrypted");
    if (entry->method != METHOD_STORED && entry->method != METHOD_DEFLATED)
        return archive_fail(error, "its compression method, %u, is neither stored nor deflated",
                            entry->method);
    bool possible = entry->method == METHOD_STORED
                        ? entry->size == entry->packed_size
                        : entry->size / MAX_DEFLATE_RATIO <= entry->packed_size;
    return possible || archive_fail(error, "its size does not fit its packed size");
}

static bool locate_data(const struct zip *zip, const struct zip_entry *entry, uint64_t *position,
                        struct archive_error *error)
{
    uint8_t header[LOCAL_SIZE];
    if (entry->header_offset >= zip->data_size ||
        !read_record(zip->fd, zip->start + entry->header_offset, LOCAL_SIGNATURE, header,
                     sizeof header))
        return archive_fail(error, "its local header is damaged");

    uint64_t offset = entry->header_offset + LOCAL_SIZE + le16(header + 26) + le16(header + 28);
    if (offset > zip->data_size || entry->packed_size > zip->data_size - offset)
        return archive_fail(error, "its data runs past the end of the archive");
    *position = zip->start + offset;
    return true;
}

static bool run_inflate(z_stream *stream, int fd, uint64_t position, uint64_t left,
                        struct archive_error *error)
{
    uint8_t chunk[16384];
    int status = Z_OK;
    while (status == Z_OK) {
        if (stream->avail_in == 0) {
            size_t size = left < sizeof chunk ? left : sizeof chunk;
            if (!archive_read_at(fd, position, chunk, size, error))
                return false;
            stream->next_in = chunk;
            stream->avail_in = (uInt)size;
            position += size;
            left -= size;
        }
        /* Told that all the input is there, zlib does without its window. */
        status = inflate(stream, left ? Z_NO_FLUSH : Z_FINISH);
    }
    if (status == Z_MEM_ERROR)
        return archive_fail(error, "out of memory");
    if (status == Z_STREAM_END && stream->avail_out == 0)
        return true;
    return archive_fail(error, "its compressed data is damaged (%s)",
                        stream->msg ? stream->msg : "wrong length");
}

static bool unpack(const struct zip *zip, const struct zip_entry *entry, uint64_t position,
                   struct archive_file *file, struct archive_error *error)
{
    if (entry->method == METHOD_STORED)
        return archive_read_at(zip->fd, position, file->bytes, file->size, error);

    z_stream stream = {.next_out = file->bytes, .avail_out = (uInt)file->size};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return archive_fail(error, "out of memory");
    bool done = run_inflate(&stream, zip->fd, position, entry->packed_size, error);
    inflateEnd(&stream);
    return done;
}

static bool check_crc(const struct zip_entry *entry, const struct archive_file *file,
                      struct archive_error *error)
{
    uint32_t crc = (uint32_t)crc32(0, file->bytes, (uInt)file->size);
    return crc == entry->crc ||
           archive_fail(error, "its CRC is %08x, but should be %08x", crc, entry->crc);
}

bool zip_read(const struct zip *zip, const struct zip_entry *entry, struct archive_file *file,
              struct archive_error *error)
{
    uint64_t position = 0;
    file->bytes = NULL;
    if (check_packing(entry, error) && locate_data(zip, entry, &position, error) &&
        archive_file_allocate(file, entry->size, error) &&
        unpack(zip, entry, position, file, error) && check_crc(entry, file, error))
        return true;
    free(file->bytes);
    file->bytes = NULL;
    return archive_blame(error, "entry %.*s", entry->name_length, entry->name);
}
