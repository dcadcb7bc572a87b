#include "modules.h"

#include "rows.h"

#include <rt-timing.h>

#include <stdlib.h>
#include <string.h>

/* A deeper module stays in the time of the one around it. */
enum { MAX_DEPTH = 512 };

struct require_call {
    int64_t start_ns, inner_ns;
};

static const char opening[] = "require('", closing[] = "')";

static bool is_require(const char *event)
{
    return strncmp(event, opening, strlen(opening)) == 0 &&
           strlen(event) >= strlen(opening) + strlen(closing);
}

void modules_begin(struct modules *modules, const char *event, int64_t wall_ns)
{
    if (!is_require(event))
        return;
    if (!modules->calls && row_timer(ROW_REQUIRE) > 0)
        modules->calls = malloc(MAX_DEPTH * sizeof *modules->calls);
    if (!modules->calls)
        return;
    if (modules->depth < MAX_DEPTH)
        modules->calls[modules->depth] = (struct require_call){wall_ns, 0};
    modules->depth++;
}

/* Node starts the program by a call with an absolute path, which is not loading. */
void modules_end(struct modules *modules, const char *event, int64_t wall_ns)
{
    if (modules->depth == 0 || !is_require(event))
        return;
    const char *argument = event + strlen(opening);
    int depth = --modules->depth;
    if (depth >= MAX_DEPTH || (depth == 0 && *argument == '/'))
        return;
    const struct require_call *call = &modules->calls[depth];
    if (depth > 0)
        modules->calls[depth - 1].inner_ns += wall_ns - call->start_ns;

    /* One byte more than the library keeps shows it whether its cut falls inside a character. */
    char module[RT_TIMING_MAX_TEXT + 2] = "";
    size_t length = strlen(argument) - strlen(closing);
    memcpy(module, argument, length < sizeof module ? length : sizeof module - 1);
    int64_t own_ns = wall_ns - call->start_ns - call->inner_ns;
    rt_timing_add_subject(row_timer(ROW_REQUIRE), module, own_ns);
    row_add(ROW_REQUIRE, RT_TIMING_UNKNOWN, own_ns, 1);
}
