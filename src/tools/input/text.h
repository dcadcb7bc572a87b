/* Lines of a table as they come out of a log, a terminal or a web page. */
#ifndef TOOLS_TEXT_H
#define TOOLS_TEXT_H

#include <stdbool.h>

/* No table has a longer line; the rest of one is ignored. */
enum { MAX_TABLE_LINE = 1024 };

/* Copies a line without its colour codes and the blanks at its ends, and with one plain space for
 * each run of blanks of any kind. */
void text_tidy(char tidy[MAX_TABLE_LINE], const char *line);

/* If the text at *at begins with `word`, in any case and maybe after a space, moves past that. */
bool text_take(const char **at, const char *word);

/* The same for a number with an optional decimal point or comma. */
bool text_take_number(const char **at, double *value);

static inline bool text_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

#endif
