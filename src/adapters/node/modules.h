/* One thread's calls of require(). Their events have only wall time, and stand beside the spans. */
#ifndef NODE_MODULES_H
#define NODE_MODULES_H

#include <stdbool.h>
#include <stdint.h>

/* All 0 at first. Its owner frees `calls`. */
struct modules {
    int depth;
    struct require_call *calls;
};

/* These ignore an event of another kind. The second is safe in a signal handler. */
void modules_begin(struct modules *modules, const char *event, int64_t wall_ns);
void modules_end(struct modules *modules, const char *event, int64_t wall_ns);

#endif
