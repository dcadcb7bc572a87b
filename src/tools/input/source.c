#include "input/source.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A log may hold a few NUL bytes; a file with this many is no text. */
enum { MAX_NUL_BYTES = 4096, NUL_STAND_IN = 0x01 };

static const char utf8_mark[] = "\xef\xbb\xbf";

bool source_fail(struct source *source, long line, const char *format, ...)
{
    if (source->error)
        return false;
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    source->error = line ? new_text("%s:%ld: %s", source->name, line, cause)
                         : new_text("%s: %s", source->name, cause);
    return false;
}

static bool check_size(struct source *source, int64_t bytes)
{
    return bytes <= (int64_t)MAX_FILE_MIB * MIB ||
           source_fail(source, 0, "larger than the limit of %d MiB for a file", MAX_FILE_MIB);
}

static bool refill(struct source *source)
{
    source->block_at = 0;
    source->block_size = fread(source->block, 1, sizeof source->block, source->file);
    source->bytes += (int64_t)source->block_size;
    if (ferror(source->file))
        return source_fail(source, 0, "%s", strerror(errno));
    return check_size(source, source->bytes) && source->block_size > 0;
}

static bool starts_with(const struct source *source, const char *bytes)
{
    return source->block_size >= strlen(bytes) && memcmp(source->block, bytes, strlen(bytes)) == 0;
}

static void refuse_containers(struct source *source)
{
    static const struct {
        const char *magic, *cause;
    } containers[] = {
        {"\x1f\x8b", "compressed with gzip; unpack it first: zcat FILE | rt-timing ... -"},
        {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"},
        {"\3757zXZ", "compressed with xz; unpack it first"},
        {"PK\3\4", "a zip archive; unpack it first"},
        {"\177ELF", "a program, not a report; to run it: rt-timing run -- PROGRAM"},
    };
    for (int i = 0; i < COUNT_OF(containers); i++)
        if (starts_with(source, containers[i].magic))
            source_fail(source, 0, "%s", containers[i].cause);
}

/* Without a mark, UTF-16 shows by the zero half of its first two characters. */
static enum encoding detect_encoding(const struct source *source)
{
    const unsigned char *first = source->block;
    if (source->block_size < 4)
        return UTF_8;
    if (starts_with(source, "\xff\xfe") || (first[0] && !first[1] && first[2] && !first[3]))
        return UTF_16_LITTLE;
    if (starts_with(source, "\xfe\xff") || (!first[0] && first[1] && !first[2] && first[3]))
        return UTF_16_BIG;
    return UTF_8;
}

void source_open(struct source *source, FILE *file, const char *name)
{
    *source = (struct source){.name = name, .file = file, .capacity = 256};
    source->line = new_array(source->capacity, 1);
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode))
        check_size(source, status.st_size);
    refill(source);
    refuse_containers(source);
    source->encoding = detect_encoding(source);
}

void source_close(struct source *source)
{
    free(source->line);
    free(source->error);
}

static int next_byte(struct source *source)
{
    if (source->block_at == source->block_size && !refill(source))
        return EOF;
    return source->block[source->block_at++];
}

static int next_utf16_unit(struct source *source)
{
    int first = next_byte(source), second = next_byte(source);
    if (first == EOF || second == EOF)
        return EOF;
    return source->encoding == UTF_16_BIG ? first << 8 | second : second << 8 | first;
}

/* A byte of UTF-8, or a whole character of UTF-16. */
static int next_code(struct source *source)
{
    if (source->encoding == UTF_8)
        return next_byte(source);
    int unit = next_utf16_unit(source);
    if (unit < 0xd800 || unit > 0xdbff)
        return unit;
    int low = next_utf16_unit(source);
    return low == EOF ? EOF : 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff));
}

static bool make_room(struct source *source)
{
    if (source->length >= (size_t)MAX_JSON_MIB * MIB)
        return source_fail(source, source->number, "a line longer than the limit of %d MiB",
                           MAX_JSON_MIB);
    source->capacity += source->capacity / 2;
    source->line = must(realloc(source->line, source->capacity));
    return true;
}

static bool append(struct source *source, int code)
{
    enum { LONGEST_CHARACTER = 4 };
    if (source->length + LONGEST_CHARACTER >= source->capacity && !make_room(source))
        return false;
    if (code == 0 && ++source->nul_bytes > MAX_NUL_BYTES)
        return source_fail(source, source->number, "binary data, not a report");
    if (code < 0x80 || source->encoding == UTF_8) {
        source->line[source->length++] = (char)(code ? code : NUL_STAND_IN);
        return true;
    }
    int more = 1 + (code >= 0x800) + (code >= 0x10000);
    source->line[source->length++] = (char)(0xff80 >> more | code >> 6 * more);
    while (more-- > 0)
        source->line[source->length++] = (char)(0x80 | (code >> 6 * more & 0x3f));
    return true;
}

bool source_next_line(struct source *source)
{
    int code = source->error ? EOF : next_code(source);
    if (code == '\n' && source->after_return)
        code = next_code(source);
    source->length = 0;
    source->has_ended = code == EOF;
    source->number += !source->has_ended;
    while (code != EOF && code != '\n' && code != '\r' && append(source, code))
        code = next_code(source);
    source->after_return = code == '\r';
    source->line[source->length] = '\0';

    /* On any line, since files are concatenated. */
    if (strncmp(source->line, utf8_mark, strlen(utf8_mark)) == 0) {
        source->length -= strlen(utf8_mark);
        memmove(source->line, source->line + strlen(utf8_mark), source->length + 1);
    }
    return !source->has_ended && !source->error;
}
