EXTRA_DIST += tests/tools/test_readers.py

if BUILD_COMMAND
TESTS += tests/tools/test_readers.py
check_PROGRAMS += tests/tools/fuzz-reports

tests_tools_fuzz_reports_SOURCES = tests/tools/fuzz/reports.c $(TEXT_FUZZER)
tests_tools_fuzz_reports_CPPFLAGS = $(COMMAND_CPPFLAGS)
tests_tools_fuzz_reports_LDADD = $(COMMAND_LIBS)
tests_tools_fuzz_reports_LDFLAGS = -static
endif
