#include "input/text.h"

#include "support.h"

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

void text_tidy(char tidy[MAX_TABLE_LINE], const char *line)
{
    size_t length = 0;
    bool blank = false;
    while (*line && length + 2 < MAX_TABLE_LINE) {
        size_t skipped = blank_length(line, length == 0 || !(tidy[length - 1] & 0x80));
        blank |= skipped > 0;
        skipped = skipped ? skipped : invisible_length(line);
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
