EXTRA_PROGRAMS += bench/report/formats
BENCHMARKS += bench-formats

bench_report_formats_SOURCES = bench/report/formats.c \
	tests/vmcore/report/flight.c tests/vmcore/report/samples.c tests/vmcore/report/samples.h
bench_report_formats_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests/vmcore/report
bench_report_formats_LDADD = librt-timing.la
bench_report_formats_LDFLAGS = -static

bench-formats: bench/report/formats
	@bench/report/formats
