#include "archive/class-name.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { HIGH_SURROGATE = 0xa0, LOW_SURROGATE = 0xb0, FIRST_SUPPLEMENTARY = 0x10000 };

static bool is_surrogate(const uint8_t *in, int half)
{
    return in[0] == 0xed && (in[1] & 0xf0) == half && in[2];
}

static uint32_t surrogate_bits(const uint8_t *in)
{
    return (in[1] & 0x0fU) << 6 | (in[2] & 0x3fU);
}

static char *put_surrogate(char *out, int half, uint32_t bits)
{
    *out++ = (char)0xed;
    *out++ = (char)(half | (bits >> 6 & 0x0f));
    *out++ = (char)(0x80 | (bits & 0x3f));
    return out;
}

char *class_name_to_file(const char *class_name)
{
    char *name = malloc(strlen(class_name) + sizeof CLASS_SUFFIX);
    if (!name)
        return NULL;
    char *out = name;
    for (const uint8_t *in = (const uint8_t *)class_name; *in;) {
        if (!is_surrogate(in, HIGH_SURROGATE) || !is_surrogate(in + 3, LOW_SURROGATE)) {
            *out++ = (char)*in++;
            continue;
        }
        uint32_t point = FIRST_SUPPLEMENTARY + (surrogate_bits(in) << 10 | surrogate_bits(in + 3));
        *out++ = (char)(0xf0 | point >> 18);
        for (int shift = 12; shift >= 0; shift -= 6)
            *out++ = (char)(0x80 | (point >> shift & 0x3f));
        in += 6;
    }
    memcpy(out, CLASS_SUFFIX, sizeof CLASS_SUFFIX);
    return name;
}

char *class_name_from_stem(const char *stem, size_t length)
{
    char *name = malloc(length + length / 2 + 1);
    if (!name)
        return NULL;
    char *out = name;
    for (size_t at = 0; at < length;) {
        if ((stem[at] & 0xf8) != 0xf0 || length - at < 4) {
            *out++ = stem[at++];
            continue;
        }
        uint32_t point = stem[at++] & 0x07;
        for (int i = 0; i < 3; i++)
            point = point << 6 | (stem[at++] & 0x3f);
        point -= FIRST_SUPPLEMENTARY;
        out = put_surrogate(out, HIGH_SURROGATE, point >> 10);
        out = put_surrogate(out, LOW_SURROGATE, point);
    }
    *out = '\0';
    return name;
}
