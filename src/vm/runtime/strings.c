/* Strings to and from UTF-8. */
#include "runtime/strings.h"

#include "gc/alloc.h"
#include "runtime/thread.h"
#include "util/memory.h"

#include <stdlib.h>

#define REPLACEMENT 0xfffd
#define FIRST_SUPPLEMENTARY 0x10000
#define LAST_CODE_POINT 0x10ffff
#define HIGH_SURROGATE 0xd800
#define LOW_SURROGATE 0xdc00
#define SURROGATE_MASK 0xfc00

static uint32_t decode_code_point(const uint8_t **text)
{
    uint8_t lead = *(*text)++;
    if (lead < 0x80)
        return lead;
    if (lead < 0xc0 || lead >= 0xf8)
        return REPLACEMENT;
    int more = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code_point = lead & (0x3f >> more);
    for (; more > 0; more--) {
        if ((**text & 0xc0) != 0x80)
            return REPLACEMENT;
        code_point = code_point << 6 | (*(*text)++ & 0x3f);
    }
    return code_point <= LAST_CODE_POINT ? code_point : REPLACEMENT;
}

/* Returns the number of UTF-16 units, and stores them unless `units` is NULL. */
static size_t decode(const char *text, uint16_t *units)
{
    size_t count = 0;
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        uint32_t code_point = decode_code_point(&at);
        bool is_pair = code_point >= FIRST_SUPPLEMENTARY;
        if (units && is_pair) {
            units[count] = HIGH_SURROGATE + ((code_point - FIRST_SUPPLEMENTARY) >> 10);
            units[count + 1] = LOW_SURROGATE + (code_point & 0x3ff);
        } else if (units) {
            units[count] = code_point;
        }
        count += 1 + is_pair;
    }
    return count;
}

struct object *string_from_utf8(struct thread *thread, const char *text)
{
    struct array *chars = array_new(thread, known.char_array, (int32_t)decode(text, NULL));
    if (!chars)
        return NULL;
    decode(text, ARRAY_ELEMENTS(chars, uint16_t));
    PROTECT(thread, chars);
    struct object *string = object_new(thread, known.string);
    if (string)
        OBJECT_FIELD(string, struct array *, known.string_value) = chars;
    return string;
}

struct object *string_from_class_name(struct thread *thread, const struct symbol *name)
{
    struct object *string = string_from_utf8(thread, name->text);
    if (!string)
        return NULL;
    struct array *chars = string_chars(string);
    uint16_t *units = ARRAY_ELEMENTS(chars, uint16_t);
    for (int32_t i = 0; i < chars->length; i++)
        units[i] = units[i] == '/' ? '.' : units[i];
    return string;
}

struct array *string_array_from_utf8(struct thread *thread, char *const *texts, size_t count)
{
    struct array *strings = array_new_of(thread, known.string, (int32_t)count);
    PROTECT(thread, strings);
    for (size_t i = 0; strings && i < count; i++) {
        struct object *string = string_from_utf8(thread, texts[i]);
        if (!string)
            return NULL;
        ARRAY_ELEMENTS(strings, struct object *)[i] = string;
    }
    return strings;
}

static char *encode_code_point(char *out, uint32_t code_point)
{
    if (code_point > 0 && code_point < 0x80) {
        *out++ = (char)code_point;
        return out;
    }
    int more = 1 + (code_point >= 0x800) + (code_point >= FIRST_SUPPLEMENTARY);
    *out++ = (char)(0xff80 >> more | code_point >> (6 * more));
    while (more-- > 0)
        *out++ = (char)(0x80 | (code_point >> (6 * more) & 0x3f));
    return out;
}

static char *encode(const struct object *string, bool joins_pairs)
{
    struct array *chars = string_chars(string);
    const uint16_t *units = ARRAY_ELEMENTS(chars, uint16_t);
    char *text = vm_calloc((size_t)chars->length * 3 + 1, 1);
    char *out = text;
    for (int32_t i = 0; i < chars->length; i++) {
        uint32_t code_point = units[i];
        if (joins_pairs && (code_point & SURROGATE_MASK) == HIGH_SURROGATE &&
            i + 1 < chars->length && (units[i + 1] & SURROGATE_MASK) == LOW_SURROGATE)
            code_point = FIRST_SUPPLEMENTARY + ((code_point & 0x3ff) << 10 | (units[++i] & 0x3ff));
        out = encode_code_point(out, code_point);
    }
    return text;
}

char *string_to_utf8(const struct object *string)
{
    return encode(string, true);
}

const struct symbol *string_to_symbol(const struct object *string)
{
    char *text = encode(string, false);
    const struct symbol *symbol = symbol_of(text);
    free(text);
    return symbol;
}

const struct symbol *string_to_class_name(const struct object *string)
{
    char *text = encode(string, false);
    for (char *dot = strchr(text, '.'); dot; dot = strchr(dot, '.'))
        *dot = '/';
    const struct symbol *symbol = symbol_of(text);
    free(text);
    return symbol;
}

struct object **string_literal(struct thread *thread, const struct symbol *text)
{
    struct object **root = literal_root(text, NULL);
    if (root)
        return root;
    struct object *string = string_from_utf8(thread, text->text);
    return string ? literal_root(text, string_intern(thread, string)) : NULL;
}
