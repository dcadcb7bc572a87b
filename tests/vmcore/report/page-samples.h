/* Snapshots that only the tests of the HTML page use. */
#ifndef TESTS_REPORT_PAGE_SAMPLES_H
#define TESTS_REPORT_PAGE_SAMPLES_H

#include "samples.h"

/* One of these, or else what sample_named gives. */
rt_timing_snapshot *page_sample_named(const char *name);

#endif
