REPORT_SAMPLES = tests/vmcore/report/samples.c tests/vmcore/report/samples.h

check_PROGRAMS += tests/vmcore/report/print-sample
tests_vmcore_report_print_sample_SOURCES = tests/vmcore/report/print-sample.c $(REPORT_SAMPLES)
tests_vmcore_report_print_sample_LDADD = librt-timing.la
tests_vmcore_report_print_sample_LDFLAGS = -static
