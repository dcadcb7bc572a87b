check_PROGRAMS += tests/vmcore/task/task tests/vmcore/task/namer
TESTS += tests/vmcore/task/task tests/vmcore/task/test_names.py
tests_vmcore_task_task_SOURCES = tests/vmcore/task/task.c $(SUITE_MAIN)
tests_vmcore_task_task_CPPFLAGS = $(SUITE_CPPFLAGS)
tests_vmcore_task_task_LDADD = librt-timing.la $(CHECK_LIBS)
tests_vmcore_task_task_LDFLAGS = -export-dynamic
tests_vmcore_task_namer_LDADD = librt-timing.la -ldl
EXTRA_DIST += tests/vmcore/task/test_names.py
