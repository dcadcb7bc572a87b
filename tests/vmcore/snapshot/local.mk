check_PROGRAMS += tests/vmcore/snapshot/suite
TESTS += tests/vmcore/snapshot/suite
tests_vmcore_snapshot_suite_SOURCES = $(REPORT_SAMPLES) $(SUITE_MAIN) tests/vmcore/snapshot/values.c
tests_vmcore_snapshot_suite_CPPFLAGS = $(SUITE_CPPFLAGS) -I$(srcdir)/tests/vmcore/report
tests_vmcore_snapshot_suite_LDADD = librt-timing.la $(CHECK_LIBS)
tests_vmcore_snapshot_suite_LDFLAGS = -static -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
