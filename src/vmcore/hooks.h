/* What the core calls in the folders around it, and what it offers them. */
#ifndef RTT_HOOKS_H
#define RTT_HOOKS_H

#include "rt-timing.h"

#include <stdbool.h>

/* ---- Offered by the core ---- */

/* An environment variable, or NULL if it is unset or empty, or the program is setuid. */
const char *rtt_setting(const char *name);

/* One line on stderr, after "rt-timing: ", for a setting that the user got wrong. */
void rtt_warn(const char *format, ...) RT_TIMING_PRINTF(1, 2);

/* Counts a report that could not be written; later reports name the first. */
void rtt_note_write_failure(int error);

/* Room for events when a timeline is asked for with no size. */
enum { RTT_DEFAULT_TIMELINE_EVENTS = 1 << 20 };

/* ---- Called by the core ---- */

/* Once, at the end of the library's first use; these may call any public function. */
void rtt_output_start(void);
void rtt_backends_start(void);

/* In the child of a fork, after the account has been cleared. */
void rtt_output_forked(void);

/* At exit, after the host's atexit handlers, or when the library is unloaded; only if started. */
void rtt_output_finish(void);

/* Adds one record's task table (its `tasks` field, not NULL), which its thread may be writing. */
struct rtt_task_table;
bool rtt_tasks_collect(const struct rtt_task_table *table, rt_timing_snapshot *snapshot);

#endif
