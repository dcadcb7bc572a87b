/* Checked access to the values of a JSON report. After a failure, which names the key and is left
 * in the source, each call still returns a harmless value, so that callers check once an entry. */
#ifndef TOOLS_JSON_VALUE_H
#define TOOLS_JSON_VALUE_H

#include "input/source.h"
#include "report/report.h"

#include <jansson.h>

/* A value, which is NULL if it is missing or null, and the way to it from the report's top. */
struct value {
    json_t *json;
    const struct value *owner;
    const char *key; /* or NULL in a list */
    size_t index;
    struct source *source;
    long line; /* where the report begins */
};

struct value value_member(const struct value *object, const char *key);
struct value value_item(const struct value *list, size_t index);

static inline bool value_ok(const struct value *value)
{
    return !value->source->error;
}

/* Always false. */
bool value_fail(const struct value *value, const char *format, ...) RT_TIMING_PRINTF(2, 3);

/* A missing value passes as an object, and as an empty list. */
bool value_is_object(const struct value *value);
size_t value_length(const struct value *list, size_t limit);

/* To walk an object, start with a zeroed member. False at the end, and after a failure. */
bool value_next_member(const struct value *object, struct value *member);

/* A number from `least` to `most`, which must be there. */
int64_t value_integer(struct value value, int64_t least, int64_t most);

/* A number from 0 up, or RT_TIMING_UNKNOWN. */
int64_t value_figure(struct value value);

/* The same, but `otherwise` if the object lacks the key. A null is still unknown. */
int64_t value_figure_or(const struct value *object, const char *key, int64_t otherwise);

bool value_flag(struct value value, bool otherwise);

/* Undoes its escapes in place, so read each text once. The first gives NULL for a missing one. */
const char *value_optional_text(struct value value);
const char *value_text(struct value value);

unsigned value_word(struct value value, const struct rtt_word *words);

#endif
