/* The process's timers. They are only ever added, and each is complete before it is published, so
 * probes and snapshots read them with no lock, and a fork at any moment finds them whole. */
#ifndef RTT_REGISTRY_H
#define RTT_REGISTRY_H

#include "base/arena.h"
#include "base/cell.h"
#include "rt-timing.h"

/* All that a probe needs to know of a timer, in one byte. 0: there is no such timer. */
enum {
    RTT_MODE_ON = 1,
    RTT_MODE_OFF = 2, /* never with another bit */
    RTT_MODE_TIMELINE = 4,
    RTT_MODE_HISTOGRAM = 8, /* or worst runs: each run is looked at */
    RTT_MODE_PHASE = 16,
    RTT_MODE_SENT = 32,
    RTT_MODE_USAGE = 64,
    RTT_MODE_SAMPLED = 128
};

extern RTT_LOCAL _Atomic uint8_t rtt_modes[RT_TIMING_MAX_TIMERS];

/* The bits that the process's settings give to every timer that does not refuse them. */
extern RTT_LOCAL atomic_uint rtt_common_mode;

RTT_INLINE unsigned rtt_mode(int index)
{
    return RTT_LIKELY((unsigned)index < RT_TIMING_MAX_TIMERS) ? RTT_PEEK(rtt_modes[index]) : 0;
}

/* What the user can switch for each timer. */
enum rtt_switch {
    RTT_SWITCH_ENABLED,
    RTT_SWITCH_SENT,
    RTT_SWITCH_SAMPLED,
    RTT_SWITCH_WORST,
    RTT_SWITCH_TIMELINE,
    RTT_SWITCHES
};
enum rtt_choice { RTT_UNCHOSEN, RTT_CHOSEN_ON, RTT_CHOSEN_OFF };

struct rtt_timer {
    const char *name, *label;
    int total;  /* an index, or RT_TIMING_NO_TOTAL */
    int family; /* the end of its chain of totals, which may be itself */
    int next_in_bucket;
    int namesake;                  /* plus 1: the last timer before it that has its name; or 0 */
    atomic_int last_namesake;      /* of the first with a name: the last that has it, or 0 */
    int older_with_role;           /* plus 1, or 0 */
    uint8_t choices[RTT_SWITCHES]; /* under the lock */
    atomic_bool is_watched;        /* it keeps its worst runs */
    atomic_uint options, roles, colour;
    const rt_timing_location *_Atomic location;
    rt_timing_timer_stats *_Atomic idle_stats; /* collect/measure.c */
};

int rtt_timer_count(void);
struct rtt_timer *rtt_timer(int index);

/* The first of the host's own timers that has this name, or -1. */
int rtt_find_timer(const char *name);

/* The timer that last got its first role, or -1. The others follow through `older_with_role`. */
int rtt_newest_with_role(void);

/* The optional columns that are on. */
unsigned rtt_columns(void);

/* Starts the library, then takes its lock, which is held to change timers, counters
 * and settings. */
void rtt_lock_registry(void);

/* The caller of these holds the lock. */
extern RTT_LOCAL struct rtt_arena rtt_registry_arena;

/* Turns on those that the system can measure, and returns whether that is all of them. */
bool rtt_add_columns(unsigned wanted);

void rtt_add_cacao_table(void);
void rtt_refresh_mode(int index);
void rtt_add_to_every_mode(unsigned bits);

/* 0, or why the text cannot be a name. */
int rtt_check_name(const char *name);

#endif
