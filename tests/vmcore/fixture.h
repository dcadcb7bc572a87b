/* What the library's suites share. Check runs each test in a process of its own, so each starts
 * with a library that has not been used. */
#ifndef TESTS_VMCORE_FIXTURE_H
#define TESTS_VMCORE_FIXTURE_H

#define ENABLE_RT_TIMING
#include "suite.h"

#include <pthread.h>
#include <rt-timing.h>
#include <stdbool.h>
#include <stdlib.h>

#define MS ((int64_t)1000000)

/* The injected clock. Each thread has a CPU time and a wall time of its own. */
struct fake_clock {
    int64_t cpu_ns, wall_ns;
    long reads;
    bool fails;
};

extern _Thread_local struct fake_clock fake;

void use_fake_clock(void);
void run_for(int64_t ms);
void wait_for(int64_t ms);
void zone_for(int timer, int64_t ms);

/* A group of tests on the injected clock. */
TCase *add_faked_case(Suite *suite, const char *name);

/* Takes a snapshot, which lasts until the next, and checks what must hold in every one. */
const rt_timing_snapshot *look(void);

/* Makes this the snapshot that the calls below read, and takes it over. */
const rt_timing_snapshot *look_at(rt_timing_snapshot *snapshot);

const rt_timing_totals *totals(void);
const rt_timing_timer_stats *row(const char *name);
const rt_timing_counter_stats *counter_row(const char *name);
const rt_timing_subject_stats *subject_row(const char *key); /* or NULL */
int64_t problems(const char *kind);                          /* NULL: of any kind */

/* The node at a path such as "a/b/?", where ? is the folded node; or NULL. */
const rt_timing_node_stats *path(const char *names);

#define assert_row(name, runs, total_ms, self_ms)             \
    do {                                                      \
        ck_assert_int_eq(row(name)->count, runs);             \
        ck_assert_int_eq(row(name)->total_ns, (total_ms)*MS); \
        ck_assert_int_eq(row(name)->self_ns, (self_ms)*MS);   \
    } while (0)

/* What rt_timing_print_time_stats prints, or with a format rt_timing_report; until the next call.
 */
const char *printed(const char *format);

pthread_t start_thread(void *(*run)(void *), void *argument);
void on_thread(void *(*run)(void *), void *argument);

/* Runs it in a child, whose failed checks fail the test. */
void in_child(void (*run)(void));

int numbered_timer(const char *prefix, int number);

/* A seeded generator: a number below `bound`. */
unsigned draw(uint64_t *state, unsigned bound);

#endif
