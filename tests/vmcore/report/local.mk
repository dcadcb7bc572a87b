REPORT_SAMPLES = tests/vmcore/report/flight.c \
	tests/vmcore/report/samples.c tests/vmcore/report/samples.h

check_PROGRAMS += tests/vmcore/report/print-sample
tests_vmcore_report_print_sample_SOURCES = tests/vmcore/report/print-sample.c $(REPORT_SAMPLES) \
	tests/vmcore/report/page-samples.c tests/vmcore/report/page-samples.h
tests_vmcore_report_print_sample_LDADD = librt-timing.la
tests_vmcore_report_print_sample_LDFLAGS = -static

check_PROGRAMS += tests/vmcore/report/suite
tests_vmcore_report_suite_SOURCES = $(REPORT_SAMPLES) $(SUITE_MAIN) \
	tests/vmcore/report/layout.c \
	tests/vmcore/report/marks.c \
	tests/vmcore/report/render.c tests/vmcore/report/render.h \
	tests/vmcore/report/summary.c \
	tests/vmcore/report/table.c \
	tests/vmcore/report/writing.c
tests_vmcore_report_suite_CPPFLAGS = $(SUITE_CPPFLAGS)
tests_vmcore_report_suite_LDADD = librt-timing.la $(CHECK_LIBS)
tests_vmcore_report_suite_LDFLAGS = -static -Wl,--wrap=calloc

TESTS += tests/vmcore/report/suite tests/vmcore/report/test_formats.py

# CI runs those in readers/, which need a browser and other large packages.
EXTRA_DIST += tests/vmcore/report/test_formats.py \
	tests/vmcore/report/readers/commands.test.js \
	tests/vmcore/report/readers/eslint.config.js \
	tests/vmcore/report/readers/package-lock.json \
	tests/vmcore/report/readers/package.json \
	tests/vmcore/report/readers/page-axis.test.js \
	tests/vmcore/report/readers/page-verdict.test.js \
	tests/vmcore/report/readers/page-flame.test.js \
	tests/vmcore/report/readers/page-support.js \
	tests/vmcore/report/readers/page.test.js \
	tests/vmcore/report/readers/speedscope.test.js \
	tests/vmcore/report/readers/support.js \
	tests/vmcore/report/readers/tsconfig.json
