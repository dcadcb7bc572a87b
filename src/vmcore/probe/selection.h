/* Lists such as "-gc, +jit", which switch timers by name, now and when they are made later. */
#ifndef RTT_SELECTION_H
#define RTT_SELECTION_H

#include "probe/registry.h"

/* For these two the caller holds the lock. */
void rtt_apply_rules(struct rtt_timer *timer);
void rtt_read_selection_settings(void);

/* A name in a setting is known to be wrong only once the host has made all its timers. So each
 * snapshot lists those that are still unknown, and so does a warning at exit. */
enum { RTT_SELECTION_MESSAGE_BYTES = 1024 };
bool rtt_describe_unknown_names(char *message);

#endif
