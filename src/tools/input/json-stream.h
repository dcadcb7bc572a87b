/* JSON a value at a time, for a file too large to hold. After a failure, which is left in the
 * source, each call does nothing, so that callers check once. */
#ifndef TOOLS_JSON_STREAM_H
#define TOOLS_JSON_STREAM_H

#include "input/source.h"

/* A longer text is cut. */
enum { MAX_STREAM_TEXT = 1 << 13, MAX_STREAM_KEY = 256 };

struct json_stream {
    struct source *source;
    const char *at;  /* in the source's line, or at first in a text of the caller's */
    bool is_in_line; /* which of the two */
};

/* Reads `first`, which may be empty, and then goes on at the source's place. */
struct json_stream stream_open(struct source *source, const char *first);

/* Leaves the source's place after what was read. */
void stream_close(struct json_stream *stream);

/* The next character that is not blank, or 0 at the end and after a failure. */
char stream_peek(struct json_stream *stream);
bool stream_take(struct json_stream *stream, char wanted);

/* The same, but anything else is a failure. */
bool stream_expect(struct json_stream *stream, char wanted);

/* Inside an object: moves to the next value, or past the object's end and then returns false. */
bool stream_next_key(struct json_stream *stream, char key[MAX_STREAM_KEY]);

/* A string's text, or a number as it is written. Any other value gives an empty text. */
void stream_text(struct json_stream *stream, char *text, size_t size);
void stream_skip(struct json_stream *stream);

#endif
