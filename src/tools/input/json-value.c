#include "input/json-value.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Room for a zone's subject and all its texts, or for a long C++ symbol. */
enum { MAX_TEXT = 1 << 16 };

static struct value child_of(const struct value *owner, json_t *json, const char *key, size_t index)
{
    return (struct value){
        json_is_null(json) ? NULL : json, owner, key, index, owner->source, owner->line};
}

struct value value_member(const struct value *object, const char *key)
{
    return child_of(object, json_object_get(object->json, key), key, 0);
}

struct value value_item(const struct value *list, size_t index)
{
    return child_of(list, json_array_get(list->json, index), NULL, index);
}

/* Such as "timers[3].count". */
static char *path_of(const struct value *value)
{
    if (!value->owner)
        return new_text("%s", "");
    char *owner = path_of(value->owner);
    char *path = value->key ? new_text("%s%s%s", owner, *owner ? "." : "", value->key)
                            : new_text("%s[%zu]", owner, value->index);
    free(owner);
    return path;
}

bool value_fail(const struct value *value, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    char *path = path_of(value);
    source_fail(value->source, value->line, "%s %s", path, cause);
    free(path);
    return false;
}

static bool expected(const struct value *value, const char *what)
{
    if (!value->json)
        return value_fail(value, "is missing; it should be %s", what);
    if (json_is_object(value->json) || json_is_array(value->json))
        return value_fail(value, "is %s; it should be %s",
                          json_is_array(value->json) ? "a list" : "an object", what);
    char *found = must(json_dumps(value->json, JSON_ENCODE_ANY));
    value_fail(value, "is %.60s; it should be %s", found, what);
    free(found);
    return false;
}

bool value_is_object(const struct value *value)
{
    return !value->json || json_is_object(value->json) || expected(value, "an object");
}

size_t value_length(const struct value *list, size_t limit)
{
    if (list->json && !json_is_array(list->json))
        return expected(list, "a list");
    size_t length = json_array_size(list->json);
    if (length > limit)
        return value_fail(list, "has %zu entries, more than the limit of %zu", length, limit);
    return length;
}

bool value_next_member(const struct value *object, struct value *member)
{
    if (!value_ok(object) || !value_is_object(object))
        return false;
    void *at = member->key
                   ? json_object_iter_next(object->json, json_object_key_to_iter(member->key))
                   : json_object_iter(object->json);
    if (at)
        *member = child_of(object, json_object_iter_value(at), json_object_iter_key(at), 0);
    return at != NULL;
}

/* Tools that pass JSON through doubles write 900.0 or 1e+18 for an integer. */
static bool get_integer(const json_t *json, int64_t *number)
{
    if (json_is_integer(json)) {
        *number = json_integer_value(json);
        return true;
    }
    double real = json_real_value(json);
    if (!json_is_real(json) || real < -0x1p63 || real >= 0x1p63)
        return false;
    *number = (int64_t)real;
    return (double)*number == real;
}

int64_t value_integer(struct value value, int64_t least, int64_t most)
{
    int64_t number;
    if (get_integer(value.json, &number) && number >= least && number <= most)
        return number;
    char range[96];
    if (most == INT64_MAX)
        snprintf(range, sizeof range, "a whole number%s", least == 0 ? ", not negative" : "");
    else
        snprintf(range, sizeof range, "a whole number from %" PRId64 " to %" PRId64, least, most);
    expected(&value, range);
    return least;
}

int64_t value_figure(struct value value)
{
    return value.json ? value_integer(value, 0, INT64_MAX) : RT_TIMING_UNKNOWN;
}

int64_t value_figure_or(const struct value *object, const char *key, int64_t otherwise)
{
    return json_object_get(object->json, key) ? value_figure(value_member(object, key)) : otherwise;
}

bool value_flag(struct value value, bool otherwise)
{
    if (!value.json)
        return otherwise;
    return json_is_boolean(value.json) ? json_is_true(value.json)
                                       : expected(&value, "true or false");
}

const char *value_text(struct value value)
{
    if (!json_is_string(value.json)) {
        expected(&value, "a string");
        return "";
    }
    if (json_string_length(value.json) > MAX_TEXT) {
        value_fail(&value, "is longer than the limit of %d bytes", MAX_TEXT);
        return "";
    }
    if (strchr(json_string_value(value.json), '\\')) {
        char *text = must(strdup(json_string_value(value.json)));
        rtt_report_unescape(text);
        if (json_string_set_nocheck(value.json, text) != 0)
            out_of_memory();
        free(text);
    }
    return json_string_value(value.json);
}

const char *value_optional_text(struct value value)
{
    return value.json ? value_text(value) : NULL;
}

unsigned value_word(struct value value, const struct rtt_word *words)
{
    const char *text = value_text(value);
    char choices[256] = "one of";
    for (const struct rtt_word *word = words; word->name; word++)
        if (strcasecmp(word->name, text) == 0)
            return word->value;
    for (const struct rtt_word *word = words; word->name; word++) {
        size_t length = strlen(choices);
        snprintf(choices + length, sizeof choices - length, "%s \"%s\"", word == words ? "" : ",",
                 word->name);
    }
    expected(&value, choices);
    return words->value;
}
