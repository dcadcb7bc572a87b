#include "input/source.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A log may hold a few NUL bytes; a file with this many is no text. */
enum { MAX_NUL_BYTES = 4096, NUL_STAND_IN = 0x01, PIECE_SIZE = 1 << 16 };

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

static void refuse_foreign(struct source *source, long line, const char *cause)
{
    source->is_foreign |= !source->error;
    source_give_up(source, line, "%s", cause);
}

static bool check_size(struct source *source, int64_t bytes)
{
    int limit = source->holds_trace ? MAX_TRACE_MIB : MAX_FILE_MIB;
    return bytes <= (int64_t)limit * MIB ||
           source_give_up(source, 0, "larger than the limit of %d MiB for a %s", limit,
                          source->holds_trace ? "trace" : "file");
}

/* Turns the block's UTF-16 into UTF-8. A character that the read cut short waits for the next. */
static void decode(struct source *source)
{
    static const char replacement[] = "\ufffd";
    memcpy(source->undecoded + source->undecoded_size, source->block, source->block_size);
    size_t left = source->undecoded_size + source->block_size, room = sizeof source->block - 1;
    char *in = source->undecoded, *out = source->block;
    while (iconv(source->decoder, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ) {
        /* Half of a surrogate pair, as where a log cut a line short. */
        in += 2;
        left -= 2;
        out = mempcpy(out, replacement, strlen(replacement));
        room -= strlen(replacement);
    }
    memmove(source->undecoded, in, left);
    source->undecoded_size = left;
    source->block_size = (size_t)(out - source->block);
}

static bool refill(struct source *source)
{
    source->block_at = 0;
    source->block_size = fread(source->block, 1, READ_SIZE - source->undecoded_size, source->file);
    source->bytes += (int64_t)source->block_size;
    if (ferror(source->file))
        return source_give_up(source, 0, "%s", strerror(errno));
    if (source->decoder)
        decode(source);
    return check_size(source, source->bytes) && source->block_size > 0;
}

static bool starts_with(const struct source *source, const char *bytes)
{
    return source->block_size >= strlen(bytes) && memcmp(source->block, bytes, strlen(bytes)) == 0;
}

static bool block_has(const struct source *source, const char *text)
{
    return memmem(source->block, source->block_size, text, strlen(text));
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
            refuse_foreign(source, 0, containers[i].cause);
}

/* NULL for any other file. Without a mark, UTF-16 shows by the zero half of its first two
 * characters. */
static const char *utf16_encoding(const struct source *source)
{
    const char *first = source->block;
    if (source->block_size < 4)
        return NULL;
    if (starts_with(source, "\xff\xfe") || (first[0] && !first[1] && first[2] && !first[3]))
        return "UTF-16LE";
    if (starts_with(source, "\xfe\xff") || (!first[0] && first[1] && !first[2] && first[3]))
        return "UTF-16BE";
    return NULL;
}

static void start_decoding(struct source *source, const char *encoding)
{
    iconv_t decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)decoder == -1) {
        source_give_up(source, 0, "iconv cannot read %s here: %s", encoding, strerror(errno));
        return;
    }
    source->decoder = decoder;
    decode(source);
}

void source_open(struct source *source, FILE *file, const char *name)
{
    *source = (struct source){.name = name, .file = file};
    source->line = must(malloc(2 * (size_t)PIECE_SIZE + sizeof source->block));
    source->line[0] = '\0';
    refill(source);
    refuse_containers(source);
    const char *encoding = utf16_encoding(source);
    if (encoding)
        start_decoding(source, encoding);
    source->holds_trace = block_has(source, "\"traceEvents\"") || block_has(source, "\"ph\"");
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode))
        check_size(source, status.st_size);
}

void source_close(struct source *source)
{
    if (source->decoder)
        iconv_close(source->decoder);
    free(source->line);
    free(source->error);
}

static bool has_bytes(struct source *source)
{
    return !source->error && (source->block_at < source->block_size || refill(source));
}

/* Copies bytes up to the line's end or the block's, and returns whether the line or piece is whole.
 * A piece ends with a comma where it can, so that no JSON key is cut. */
static bool take_bytes(struct source *source)
{
    const char *start = source->block + source->block_at;
    source->block[source->block_size] = '\0';
    bool is_long = source->length >= PIECE_SIZE;
    size_t count = strcspn(start, is_long ? ",\r\n" : "\r\n");
    memcpy(source->line + source->length, start, count);
    source->length += count;
    source->block_at += count;
    if (source->block_at < source->block_size) {
        char stop = source->block[source->block_at++];
        source->after_return = stop == '\r';
        if (stop == '\r' || stop == '\n')
            return true;
        if (stop == '\0' && ++source->nul_bytes > MAX_NUL_BYTES)
            refuse_foreign(source, source->number, "binary data, not a report");
        source->line[source->length++] = (char)(stop ? stop : NUL_STAND_IN);
        source->goes_on = stop == ',';
    }
    source->goes_on |= source->length >= 2 * (size_t)PIECE_SIZE;
    return source->goes_on;
}

bool source_next_line(struct source *source)
{
    if (source->after_return && has_bytes(source) && source->block[source->block_at] == '\n')
        source->block_at++;
    source->continues = source->goes_on;
    source->after_return = source->goes_on = false;
    source->length = source->at = 0;
    source->has_ended = !source->error && !has_bytes(source);
    source->number += has_bytes(source) && !source->continues;
    while (has_bytes(source) && !take_bytes(source))
        continue;
    source->line[source->length] = '\0';

    /* On any line, since files are concatenated. */
    if (strncmp(source->line, utf8_mark, strlen(utf8_mark)) == 0) {
        source->length -= strlen(utf8_mark);
        memmove(source->line, source->line + strlen(utf8_mark), source->length + 1);
    }
    return !source->has_ended && !source->error;
}

void source_begin_json(struct source *source)
{
    enum { MAX_PREFIX = 256 };
    bool may_have_prefix = !source->continues && source->at < MAX_PREFIX;
    source->json_prefix = prefix_before(source->line, source->line + may_have_prefix * source->at);
    source->may_lack_prefix = true;
}

/* The second line tells whether the words before the JSON are on each line. */
static void skip_prefix(struct source *source)
{
    const char *line = source->line, *rest = prefix_skip(source->json_prefix, line);
    char first = line[strspn(line, " \t\u00a0")], next = rest[strspn(rest, " \t")];
    if (source->may_lack_prefix && first && (strchr("\"{}", first) || (next != '"' && next != '{')))
        source->json_prefix = (struct prefix){0};
    else
        source->at = (size_t)(rest - line);
    source->may_lack_prefix &= !first;
}

/* JSON pasted from a web page is indented with no-break spaces. */
bool source_next_json_line(struct source *source)
{
    static const char no_break[] = "\u00a0";
    if (!source_next_line(source))
        return false;
    if (!source->continues)
        skip_prefix(source);
    while (!source->continues) {
        source->at += strspn(source->line + source->at, " \t");
        if (strncmp(source->line + source->at, no_break, strlen(no_break)) != 0)
            break;
        source->at += strlen(no_break);
    }
    return true;
}
