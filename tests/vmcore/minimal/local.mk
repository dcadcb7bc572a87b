# All that `make check` runs after --enable-minimal.
check_PROGRAMS += tests/vmcore/minimal/host tests/vmcore/minimal/tasks
tests_vmcore_minimal_host_LDADD = librt-timing.la
tests_vmcore_minimal_host_LDFLAGS = -export-dynamic

tests_vmcore_minimal_tasks_SOURCES = tests/vmcore/task/task.c $(SUITE_MAIN)
tests_vmcore_minimal_tasks_CPPFLAGS = $(SUITE_CPPFLAGS)
tests_vmcore_minimal_tasks_LDADD = librt-timing.la $(CHECK_LIBS)
tests_vmcore_minimal_tasks_LDFLAGS = -export-dynamic

TESTS += tests/vmcore/minimal/tasks tests/vmcore/minimal/test_minimal.py
