/* The groups of tests of the library's core, a file each. */
#ifndef TESTS_VMCORE_CORE_H
#define TESTS_VMCORE_CORE_H

#include "fixture.h"

#define CORE_GROUPS(X)                                                                       \
    X(clock)                                                                                 \
    X(table) X(timers) X(zones) X(stopwatches) X(fibers) X(extras) X(observers) X(snapshots) \
        X(schedules) X(live)

#define DECLARE_GROUP(name) void add_##name##_tests(Suite *suite);
CORE_GROUPS(DECLARE_GROUP)

#endif
