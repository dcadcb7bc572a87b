/* The list of --only. Its words count from left to right, and one that begins by taking away
   begins with all. */
#ifndef TOOLS_ONLY_H
#define TOOLS_ONLY_H

#include <stdbool.h>
#include <stddef.h>

struct choices {
    const void *items;
    int count;
    bool (*is_named)(const void *items, int index, const char *word, size_t length);
    const char *none_named; /* the message for a word that names no item */
    bool may_take_away_unknown;
};

bool apply_only(bool *is_chosen, const struct choices *choices, const char *list);

#endif
