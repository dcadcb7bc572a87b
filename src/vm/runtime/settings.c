#include "runtime/settings.h"

#include <stdint.h>
#include <string.h>

struct settings vm_settings;

/* 0 if the option does not cover the class; otherwise, the higher the more specific it is. */
static size_t assertion_rank(const char *option, const char *class_name, bool is_boot)
{
    const char *colon = strchr(option, ':');
    if (!colon)
        return !is_boot;
    const char *scope = colon + 1;
    size_t length = strlen(scope);
    if (length < 3 || strcmp(scope + length - 3, "...") != 0)
        return strcmp(scope, class_name) == 0 ? SIZE_MAX : 0;
    bool covers = length == 3 ? !strchr(class_name, '.') : !strncmp(scope, class_name, length - 2);
    return covers ? length : 0;
}

bool settings_assertions_on(const struct settings *settings, const char *class_name, bool is_boot)
{
    bool is_on = false;
    size_t best = 1;
    for (size_t i = 0; i < settings->assertions.count; i++) {
        const char *option = settings->assertions.items[i];
        size_t rank = assertion_rank(option, class_name, is_boot);
        if (rank >= best) {
            best = rank;
            is_on = option[1] == 'e';
        }
    }
    return is_on;
}
