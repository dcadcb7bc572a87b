/* Small text helpers that ignore the locale and are safe in a signal handler. */
#ifndef RTT_TEXT_H
#define RTT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t rtt_hash_number(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static inline uint64_t rtt_hash_text(const char *text, size_t length)
{
    uint64_t hash = length;
    uint64_t word;
    for (; length >= sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = rtt_hash_number(hash, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (unsigned char)*text++;
    return rtt_hash_number(rtt_hash_number(hash, word), 0);
}

static inline int rtt_ascii_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool rtt_ascii_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Moves `*text` past leading spaces, and returns the length without those at either end. */
static inline size_t rtt_trim(const char **text, size_t length)
{
    for (; length > 0 && rtt_ascii_space(**text); length--)
        ++*text;
    while (length > 0 && rtt_ascii_space((*text)[length - 1]))
        length--;
    return length;
}

/* Whether the first `length` bytes agree in all but case. `b` must have that many. */
static inline bool rtt_starts_alike(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (rtt_ascii_lower(a[i]) != rtt_ascii_lower(b[i]))
            return false;
    return true;
}

/* Whether the `length` bytes at `text` spell `word`, in any case. */
static inline bool rtt_spells(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && rtt_starts_alike(text, word, length);
}

/* The text's length, cut to `limit` bytes but never inside a UTF-8 sequence. */
static inline size_t rtt_cut_length(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);
    for (int back = 0; back < 3 && length > 0 && (text[length] & 0xc0) == 0x80; back++)
        length--;
    return length;
}

enum { RTT_NOT_UTF8 = -1 };

/* The character at `at` and its length, or RTT_NOT_UTF8 and 1. */
static inline int32_t rtt_decode_utf8(const char *at, int *length)
{
    static const int32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*at;
    *length = 1;
    if (lead < 0x80)
        return lead;
    if (lead < 0xc0 || lead > 0xf4)
        return RTT_NOT_UTF8;

    int size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    int32_t code = lead & (0x7f >> size);
    for (int i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return RTT_NOT_UTF8;
        code = code << 6 | (at[i] & 0x3f);
    }
    if (code < smallest[size] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return RTT_NOT_UTF8;
    *length = size;
    return code;
}

/* Controls, line breaks, and the marks that reorder the text around them. */
static inline bool rtt_is_invisible(int32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfeff;
}

#endif
