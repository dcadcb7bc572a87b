READER_CHECKS = tests/tools/input/test_cacao.py tests/tools/input/test_cycles.py \
	tests/tools/input/test_files.py tests/tools/input/test_gcc.py tests/tools/input/test_json.py \
	tests/tools/input/test_llvm_rustc.py tests/tools/input/test_trace.py
EXTRA_DIST += $(READER_CHECKS) tests/tools/input/reader_case.py

if BUILD_COMMAND
TESTS += $(READER_CHECKS)
check_PROGRAMS += tests/tools/fuzz-reports

tests_tools_fuzz_reports_SOURCES = tests/tools/fuzz/reports.c $(TEXT_FUZZER)
tests_tools_fuzz_reports_CPPFLAGS = $(COMMAND_CPPFLAGS)
tests_tools_fuzz_reports_LDADD = $(COMMAND_LIBS)
tests_tools_fuzz_reports_LDFLAGS = -static
endif
