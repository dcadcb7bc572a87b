#include "input/json-stream.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct json_stream stream_open(struct source *source, const char *first)
{
    return (struct json_stream){source, first, false};
}

void stream_close(struct json_stream *stream)
{
    if (stream->is_in_line)
        stream->source->at = (size_t)(stream->at - stream->source->line);
}

static bool refill(struct json_stream *stream)
{
    struct source *source = stream->source;
    if (stream->is_in_line)
        source_next_json_line(source);
    stream->is_in_line = true;
    stream->at = source->line + (source->at < source->length ? source->at : source->length);
    return !source->has_ended && !source->error;
}

static bool fail_for_want_of(struct json_stream *stream, const char *wanted)
{
    struct source *source = stream->source;
    if (source->has_ended)
        return source_fail(source, source->number,
                           "the JSON is truncated: the file ends inside it");
    return source_fail(source, source->number, "bad JSON: %s expected near '%.20s'", wanted,
                       stream->at);
}

char stream_peek(struct json_stream *stream)
{
    do {
        while (*stream->at == ' ' || *stream->at == '\t')
            stream->at++;
    } while (!*stream->at && refill(stream));
    return (char)(stream->source->error ? '\0' : *stream->at);
}

bool stream_take(struct json_stream *stream, char wanted)
{
    bool is_there = stream_peek(stream) == wanted;
    stream->at += is_there;
    return is_there;
}

bool stream_expect(struct json_stream *stream, char wanted)
{
    return stream_take(stream, wanted) ||
           fail_for_want_of(stream, (char[]){'\'', wanted, '\'', '\0'});
}

/* The next character of this line, which may come in pieces; or 0. */
static char look(struct json_stream *stream)
{
    while (!*stream->at && (!stream->is_in_line || stream->source->goes_on) && refill(stream))
        continue;
    return *stream->at;
}

static char take_in_string(struct json_stream *stream)
{
    struct source *source = stream->source;
    if (look(stream))
        return *stream->at++;
    source_fail(source, source->number, "the JSON is truncated: a line ends in a string");
    return '\0';
}

struct buffer {
    char *at, *last;
};

static void put(struct buffer *buffer, const char *bytes, size_t count)
{
    size_t room = (size_t)(buffer->last - buffer->at);
    buffer->at = mempcpy(buffer->at, bytes, count < room ? count : room);
}

static void put_character(struct buffer *buffer, unsigned code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    if (code == 0 || (code >= 0xd800 && code < 0xe000))
        code = 0xfffd;
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (int i = tail; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(leads[tail] | code);
    put(buffer, bytes, (size_t)tail + 1);
}

static unsigned take_hex(struct json_stream *stream)
{
    char digits[5] = "";
    for (int i = 0; i < 4; i++)
        if (!isxdigit((unsigned char)(digits[i] = take_in_string(stream))))
            return fail_for_want_of(stream, "a hexadecimal digit");
    return (unsigned)strtoul(digits, NULL, 16);
}

static void take_escape(struct json_stream *stream, struct buffer *buffer)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    char letter = take_in_string(stream);
    if (letter != 'u') {
        const char *known = strchr(letters, letter);
        put(buffer, known ? &meanings[known - letters] : &letter, 1);
        return;
    }
    unsigned code = take_hex(stream);
    if (code >= 0xd800 && code < 0xdc00 && strncmp(stream->at, "\\u", 2) == 0) {
        stream->at += 2;
        code = 0x10000 + ((code & 0x3ff) << 10) + (take_hex(stream) & 0x3ff);
    }
    put_character(buffer, code);
}

static void take_string(struct json_stream *stream, struct buffer *buffer)
{
    while (!stream->source->error) {
        size_t plain = strcspn(stream->at, "\"\\");
        put(buffer, stream->at, plain);
        stream->at += plain;
        char next = take_in_string(stream);
        if (next == '"')
            return;
        if (next == '\\')
            take_escape(stream, buffer);
        else
            put(buffer, &next, 1);
    }
}

/* A number, or a word such as null. */
static void take_word(struct json_stream *stream, struct buffer *buffer)
{
    bool is_number = !isalpha((unsigned char)*stream->at), is_empty = true;
    for (char c; isalnum((unsigned char)(c = look(stream))) || c == '.' || c == '-' || c == '+';) {
        if (is_number && buffer->at < buffer->last)
            *buffer->at++ = c;
        stream->at++;
        is_empty = false;
    }
    if (is_empty)
        fail_for_want_of(stream, "a value");
}

static void skip_brackets(struct json_stream *stream)
{
    long depth = 0;
    do {
        char next = stream_peek(stream);
        if (next == '\0' || !strchr("[]{},:", next)) {
            stream_skip(stream);
            continue;
        }
        depth += (next == '[' || next == '{') - (next == ']' || next == '}');
        stream->at++;
    } while (depth > 0 && !stream->source->error);
}

void stream_text(struct json_stream *stream, char *text, size_t size)
{
    struct buffer buffer = {text, text + size - 1};
    char first = stream_peek(stream);
    if (stream_take(stream, '"'))
        take_string(stream, &buffer);
    else if (first == '[' || first == '{')
        skip_brackets(stream);
    else
        take_word(stream, &buffer);
    text[buffer.at - text] = '\0';
}

void stream_skip(struct json_stream *stream)
{
    char nothing[1];
    stream_text(stream, nothing, sizeof nothing);
}

bool stream_next_key(struct json_stream *stream, char key[MAX_STREAM_KEY])
{
    stream_take(stream, ',');
    if (stream_take(stream, '}'))
        return false;
    if (stream_peek(stream) != '"')
        return fail_for_want_of(stream, "a key or '}'");
    stream_text(stream, key, MAX_STREAM_KEY);
    return stream_expect(stream, ':');
}
