/* The groups of tests of the library's core, a file each. */
#ifndef TESTS_VMCORE_CORE_H
#define TESTS_VMCORE_CORE_H

#include "fixture.h"

void add_clock_tests(Suite *suite);
void add_table_tests(Suite *suite);
void add_timers_tests(Suite *suite);
void add_zones_tests(Suite *suite);
void add_stopwatches_tests(Suite *suite);
void add_fibers_tests(Suite *suite);
void add_extras_tests(Suite *suite);
void add_observers_tests(Suite *suite);
void add_snapshots_tests(Suite *suite);
void add_schedules_tests(Suite *suite);
void add_live_tests(Suite *suite);
void add_history_tests(Suite *suite);
void add_scopes_tests(Suite *suite);
void add_sampling_tests(Suite *suite);
void add_hostile_tests(Suite *suite);
void add_ring_tests(Suite *suite);
void add_worst_tests(Suite *suite);

#endif
