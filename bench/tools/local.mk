EXTRA_DIST += bench/tools/alarms.py bench/tools/cc.py bench/tools/merge.py \
	bench/tools/read_trace.py

if BUILD_COMMAND
BENCHMARKS += bench-merge bench-read-trace bench-alarms bench-cc
EXTRA_PROGRAMS += bench/tools/workload
bench_tools_workload_SOURCES = bench/tools/workload.c
bench_tools_workload_CPPFLAGS = $(AM_CPPFLAGS) -DENABLE_RT_TIMING
bench_tools_workload_LDADD = librt-timing.la
bench_tools_workload_LDFLAGS = -static

bench-merge: rt-timing$(EXEEXT) bench/tools/workload$(EXEEXT)
	@$(PYTHON) $(srcdir)/bench/tools/merge.py $^

bench-read-trace: rt-timing$(EXEEXT)
	@$(PYTHON) -B $(srcdir)/bench/tools/read_trace.py $^

bench-alarms: rt-timing$(EXEEXT) bench/tools/workload$(EXEEXT)
	@$(PYTHON) $(srcdir)/bench/tools/alarms.py $^

bench-cc: rt-timing$(EXEEXT)
	@./rt-timing run -o /dev/null -- $(PYTHON) $(srcdir)/bench/tools/cc.py $^
endif
