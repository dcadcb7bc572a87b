COMMAND_CHECKS = tests/tools/test_commands.py tests/tools/test_fuzzing.py \
	tests/tools/test_narrowing.py tests/tools/test_running.py
EXTRA_DIST += $(COMMAND_CHECKS) tests/tools/command_case.py tests/tools/data

if BUILD_COMMAND
check_PROGRAMS += tests/tools/significance tests/tools/fuzz-options
TESTS += tests/tools/significance $(COMMAND_CHECKS)

tests_tools_significance_SOURCES = tests/tools/significance.c $(SUITE_MAIN)
tests_tools_significance_CPPFLAGS = $(SUITE_CPPFLAGS) $(COMMAND_CPPFLAGS)
tests_tools_significance_LDADD = $(COMMAND_LIBS) $(CHECK_LIBS)
tests_tools_significance_LDFLAGS = -static

TEXT_FUZZER = tests/tools/fuzz/main.c tests/tools/fuzz/target.h

tests_tools_fuzz_options_SOURCES = tests/tools/fuzz/options.c $(TEXT_FUZZER)
tests_tools_fuzz_options_CPPFLAGS = $(COMMAND_CPPFLAGS)
tests_tools_fuzz_options_LDADD = $(COMMAND_LIBS)
tests_tools_fuzz_options_LDFLAGS = -static
endif

include tests/tools/input/local.mk
include tests/tools/cc/local.mk
