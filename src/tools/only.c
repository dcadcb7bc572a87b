#include "only.h"

#include "base/text.h"
#include "support.h"

#include <string.h>

bool apply_only(bool *is_chosen, const struct choices *choices, const char *list)
{
    bool is_first = true;
    for (const char *next = list; *next; next += *next == ',') {
        const char *word = next;
        next += strcspn(next, ",");
        size_t length = rtt_trim(&word, next - word);
        if (length == 0)
            continue;
        bool chooses = *word != '-', is_known = false;
        if (*word == '-' || *word == '+') {
            word++;
            length = rtt_trim(&word, length - 1);
        }
        for (int i = 0; i < choices->count; i++) {
            bool matches = choices->is_named(choices->items, i, word, length);
            if (matches || is_first)
                is_chosen[i] = matches == chooses;
            is_known |= matches;
        }
        if (!is_known && (chooses || !choices->may_take_away_unknown))
            return fail("--only: %s \"%.*s\"", choices->none_named, (int)length, word);
        is_first = false;
    }
    return true;
}
