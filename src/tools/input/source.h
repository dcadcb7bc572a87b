/* A file as lines of UTF-8, whatever its line ends, byte order mark or UTF-16 coding, and the place
 * to put what was wrong with it. Only the current line is in memory, and of a long one only a
 * piece. */
#ifndef TOOLS_SOURCE_H
#define TOOLS_SOURCE_H

#include "input/text.h"
#include "support.h"

#include <iconv.h>

enum {
    MAX_FILE_MIB = 1024,
    MAX_TRACE_MIB = 16384,
    MAX_JSON_MIB = 256, /* one report */
    MIB = 1 << 20,
    READ_SIZE = 1 << 14
};

struct source {
    const char *name;
    char *line; /* without its end; a NUL byte in it has become another control character */
    size_t length;
    size_t at; /* how much of it has been used */
    long number;
    bool goes_on;   /* this is a piece of a line, and not the last */
    bool continues; /* this is a piece of a line, and not the first */
    bool has_ended;
    bool holds_trace; /* and so may be larger */
    char *error;      /* "name:line: cause" of the first failure, or NULL */
    bool is_hopeless; /* the failure is the file's, so that no later report can be read */
    bool is_foreign;  /* the failure is that the file is no report at all */
    bool is_quiet;    /* no warnings */

    struct prefix json_prefix; /* what stood before the JSON that is being read */
    bool may_lack_prefix;      /* its second line has not been seen */

    FILE *file;
    iconv_t decoder; /* NULL unless the file is UTF-16 */
    char undecoded[READ_SIZE];
    size_t undecoded_size;
    char block[READ_SIZE / 2 * 3 + 1]; /* two bytes of UTF-16 become at most three of UTF-8 */
    size_t block_at, block_size;
    int64_t bytes, nul_bytes;
    bool after_return;
};

/* The source neither owns the file nor copies the name. */
void source_open(struct source *source, FILE *file, const char *name);
void source_close(struct source *source);

/* False at the end, and after any failure. */
bool source_next_line(struct source *source);

/* The same inside JSON, and moves past the line's prefix and indent. */
bool source_next_json_line(struct source *source);

/* JSON begins at the source's place. */
void source_begin_json(struct source *source);

/* Records a failure, unless there has been one, and returns false. Line 0 is no line. */
bool source_fail(struct source *source, long line, const char *format, ...) RT_TIMING_PRINTF(3, 4);

/* The same, for a failure that is the file's and not one report's. */
#define source_give_up(source, ...) ((source)->is_hopeless = true, source_fail(source, __VA_ARGS__))

#endif
