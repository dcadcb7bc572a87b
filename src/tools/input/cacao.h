/* What the readers of CACAO's two kinds of table share. */
#ifndef TOOLS_CACAO_H
#define TOOLS_CACAO_H

#include <stdbool.h>

#define CACAO_SOURCE "cacao-table"

/* Whether a tidied line closes a group, which only the later kind has. */
bool cacao_is_group_total(const char *line);

#endif
