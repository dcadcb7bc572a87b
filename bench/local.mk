EXTRA_PROGRAMS += bench/probes bench/probes-shared bench/accuracy bench/soak bench/ordeal
BENCHMARKS += bench-probes bench-accuracy bench-soak

bench_probes_SOURCES = bench/probes.c bench/bench.h
bench_probes_LDADD = librt-timing.la
bench_probes_LDFLAGS = -static
bench_probes_shared_SOURCES = $(bench_probes_SOURCES)
bench_probes_shared_LDADD = librt-timing.la
bench_accuracy_LDADD = librt-timing.la -ldl -lm
bench_soak_LDADD = librt-timing.la
bench_ordeal_LDADD = librt-timing.la
bench_ordeal_LDFLAGS = -static

bench-probes: bench/probes bench/probes-shared
	@echo 'With the static library:'; bench/probes
	@echo; echo 'With the shared library:'; bench/probes-shared

EXTRA_PROGRAMS += bench/recorder
BENCHMARKS += bench-recorder
bench_recorder_LDADD = librt-timing.la
bench_recorder_LDFLAGS = -static

bench-recorder: bench/recorder
	@bench/recorder

EXTRA_PROGRAMS += bench/snapshots
BENCHMARKS += bench-snapshots
bench_snapshots_LDADD = librt-timing.la

bench-snapshots: bench/snapshots
	@bench/snapshots

bench-accuracy: bench/accuracy
	@bench/accuracy

SOAK_SECONDS = 60
bench-soak: bench/soak bench/ordeal
	@bench/soak $(SOAK_SECONDS)
	@$(MAKE) $(AM_MAKEFLAGS) -s bench-ordeal

bench-ordeal: bench/ordeal
	@RT_TIMING_OUTPUT=bench/ordeal.json RT_TIMING_INTERVAL=20ms bench/ordeal $(SOAK_SECONDS)
	@rm -f bench/ordeal*.json

include bench/vm/local.mk
include bench/tools/local.mk
include bench/adapters/local.mk
include bench/peers/local.mk
include bench/report/local.mk
