#include "input/text.h"

#include "support.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The length of the one of `choices` that the text begins with, or 0. */
static size_t prefix_length(const char *text, const char *const *choices)
{
    for (; *choices; choices++)
        if (*text == **choices && strncmp(text, *choices, strlen(*choices)) == 0)
            return strlen(*choices);
    return 0;
}

static size_t blank_length(const char *text, bool follows_ascii)
{
    /* No-break, en, em, figure, thin, narrow and wide spaces. */
    static const char *const blanks[] = {"\u00a0", "\u2002", "\u2003", "\u2007", "\u2009",
                                         "\u202f", "\u3000", "&nbsp;", "&#160;", NULL};
    if (*text == ' ' || (*text >= '\t' && *text <= '\r'))
        return 1;
    /* Alone, this byte is Latin-1's no-break space. */
    if (*text == '\xa0')
        return follows_ascii;
    return *text == '&' || *text & 0x80 ? prefix_length(text, blanks) : 0;
}

static size_t invisible_length(const char *text)
{
    /* Zero-width spaces, direction marks and the soft hyphen. */
    static const char *const invisibles[] = {"\u200b", "\ufeff", "\u2060", "\u200e",
                                             "\u200f", "\u00ad", NULL};
    if (text[0] == '\033' && text[1] == '[') {
        size_t length = 2 + strspn(text + 2, "0123456789;:?");
        return length + (text[length] != '\0');
    }
    if (*text & 0x80)
        return prefix_length(text, invisibles);
    return *text < '\t' || (*text > '\r' && *text < ' ');
}

/* GCC has names that begin with a bar, which few people escape. */
static void remove_bars(char *line, size_t length)
{
    char *out = line;
    for (const char *at = line + 1; at < line + length - 1; at++) {
        char c = *at;
        if (c == '\\' && at[1] == '|')
            c = *++at;
        else if ((c == '|' && (out > line || at[1] == ' ')) || (c == '*' && at[1] == '*'))
            c = ' ', at += *at == '*';
        if (c != ' ' || (out > line && out[-1] != ' '))
            *out++ = c;
    }
    out[out > line && out[-1] == ' ' ? -1 : 0] = '\0';
}

void text_tidy(char tidy[MAX_TABLE_LINE], const char *line)
{
    size_t length = 0;
    bool blank = false;
    while (*line && length + 2 < MAX_TABLE_LINE) {
        bool is_plain = *line > ' ' && *line < 0x7f && *line != '&';
        size_t skipped =
            is_plain ? 0 : blank_length(line, length == 0 || !(tidy[length - 1] & 0x80));
        blank |= skipped > 0;
        skipped = skipped || is_plain ? skipped : invisible_length(line);
        if (skipped) {
            line += skipped;
            continue;
        }
        if (blank && length > 0)
            tidy[length++] = ' ';
        blank = false;
        tidy[length++] = *line++;
    }
    tidy[length] = '\0';
    if (length > 1 && tidy[length - 1] == '|') {
        char *bar = strchr(tidy, '|');
        if (bar < tidy + length - 1)
            remove_bars(bar, length - (size_t)(bar - tidy));
    }
}

/* What is in brackets is part of one word, as it may be padded. */
static const char *skip_word(const char *at)
{
    at += strspn(at, " \t");
    while (*at && *at != ' ' && *at != '\t') {
        const char *close = *at == '[' ? strchr(at, ']') : *at == '(' ? strchr(at, ')') : NULL;
        at = close ? close + 1 : at + 1;
    }
    return at;
}

struct prefix prefix_before(const char *line, const char *start)
{
    while (start > line && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    struct prefix prefix = {0};
    if (start > line && strchr("]|>:", start[-1]))
        prefix.closer = start[-1];
    for (const char *at = line; at < start; at = prefix.closer ? at + 1 : skip_word(at))
        prefix.count += !prefix.closer || *at == prefix.closer;
    return prefix;
}

const char *prefix_skip(struct prefix prefix, const char *line)
{
    const char *at = line;
    for (int i = 0; i < prefix.count; i++) {
        at = prefix.closer ? strchr(at, prefix.closer) : skip_word(at);
        if (!at)
            return line;
        at += prefix.closer != '\0';
    }
    return at + (*at == ' ');
}

const char *text_find(const char *line, const char *word)
{
    const char first[] = {(char)tolower(*word), (char)toupper(*word), '\0'};
    size_t length = strlen(word);
    for (const char *at = line; (at = strpbrk(at, first)); at++)
        if ((at == line || !isalnum((unsigned char)at[-1])) && strncasecmp(at, word, length) == 0)
            return at;
    return NULL;
}

bool text_take(const char **at, const char *word)
{
    const char *start = *at + (**at == ' ');
    if (strncasecmp(start, word, strlen(word)) != 0)
        return false;
    *at = start + strlen(word);
    return true;
}

bool text_take_number(const char **at, double *value)
{
    const char *next = *at + (**at == ' ');
    if (!text_is_digit(*next))
        return false;
    double digits = 0, divisor = 1;
    for (; text_is_digit(*next); next++)
        digits = digits * 10 + (*next - '0');
    if ((*next == '.' || *next == ',') && text_is_digit(next[1])) {
        for (next++; text_is_digit(*next); next++) {
            digits = digits * 10 + (*next - '0');
            divisor *= 10;
        }
    }
    *value = digits / divisor;
    *at = next;
    return true;
}

bool text_take_whole(const char **at, uint64_t *value)
{
    const char *next = *at + (**at == ' ');
    if (!text_is_digit(*next))
        return false;
    for (*value = 0; text_is_digit(*next); next++) {
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, *next - '0', value))
            *value = UINT64_MAX;
        if (next[1] && strchr(",.'", next[1]) && strspn(next + 2, "0123456789") == 3)
            next++;
    }
    *at = next;
    return true;
}

bool text_take_share(const char **at)
{
    const char *next = *at;
    if (!text_take(&next, "("))
        return false;
    next += strcspn(next, "()");
    if (*next != ')' || (next[-1] != '%' && next[-1] != '-'))
        return false;
    *at = next + 1;
    return true;
}
