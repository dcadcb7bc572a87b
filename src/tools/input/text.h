/* Takes away what a log, a terminal, a mail or a web page has put around the lines of a report. */
#ifndef TOOLS_TEXT_H
#define TOOLS_TEXT_H

#include <stdbool.h>
#include <stdint.h>

/* No table has a longer line; the rest of one is ignored. */
enum { MAX_TABLE_LINE = 1024 };

/* Copies a line without its colour codes and the blanks at its ends, and with one plain space for
 * each run of blanks of any kind. A row of a Markdown table loses its bars. */
void text_tidy(char tidy[MAX_TABLE_LINE], const char *line);

/* What a log puts in front of each line, such as a time or a job's name. Its text and width may
 * change from line to line, so only its form is kept. Zeroed, it is no prefix. */
struct prefix {
    char closer; /* the sign that it ends with, if it ends with one */
    int count;   /* how often that sign is in it; with no sign, how many words it has */
};

/* The report's own text begins at `start`. */
struct prefix prefix_before(const char *line, const char *start);
const char *prefix_skip(struct prefix prefix, const char *line);

/* Where `word` stands in the line, in any case, with no letter or digit before it; or NULL. */
const char *text_find(const char *line, const char *word);

/* If the text at *at begins with `word`, in any case and maybe after a space, moves past that. */
bool text_take(const char **at, const char *word);

/* The same for a number with an optional decimal point or comma. */
bool text_take_number(const char **at, double *value);

/* The same for a whole number, which may be in groups of three. Too large a one is UINT64_MAX. */
bool text_take_whole(const char **at, uint64_t *value);

/* The same for a share in brackets, whatever its number is. */
bool text_take_share(const char **at);

static inline bool text_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

#endif
