#include "core.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("core");
    add_clock_tests(suite);
    add_table_tests(suite);
    add_timers_tests(suite);
    add_zones_tests(suite);
    add_stopwatches_tests(suite);
    add_fibers_tests(suite);
    add_extras_tests(suite);
    add_observers_tests(suite);
    add_snapshots_tests(suite);
    add_schedules_tests(suite);
    add_live_tests(suite);
    add_history_tests(suite);
    add_scopes_tests(suite);
    add_sampling_tests(suite);
    add_hostile_tests(suite);
    add_ring_tests(suite);
    add_worst_tests(suite);
    return suite;
}
