# Each peer is a module, which `measure` loads into a process of its own.
EXTRA_PROGRAMS += bench/peers/measure
bench_peers_measure_SOURCES = bench/peers/measure.c bench/peers/peer.h
bench_peers_measure_LDADD = -ldl -lpthread
EXTRA_DIST += bench/peers/compare.py bench/peers/chart.py

PEER_LDFLAGS = -module -avoid-version -shared -rpath $(abs_builddir)
PEERS = bench/peers/counter.la bench/peers/kernel.la bench/peers/ours.la
bench_peers_counter_la_LDFLAGS = $(PEER_LDFLAGS)
bench_peers_kernel_la_LDFLAGS = $(PEER_LDFLAGS)
bench_peers_ours_la_LDFLAGS = $(PEER_LDFLAGS)
bench_peers_ours_la_LIBADD = librt-timing.la

if HAVE_GCCJIT
PEERS += bench/peers/timevar.la
bench_peers_timevar_la_LDFLAGS = $(PEER_LDFLAGS) -lgccjit
endif

if HAVE_LLVM
PEERS += bench/peers/llvm-timer.la bench/peers/llvm-trace.la
bench_peers_llvm_timer_la_SOURCES = bench/peers/llvm-timer.cpp
bench_peers_llvm_timer_la_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
bench_peers_llvm_timer_la_LDFLAGS = $(PEER_LDFLAGS) $(LLVM_LIBS)
bench_peers_llvm_trace_la_SOURCES = bench/peers/llvm-trace.cpp
bench_peers_llvm_trace_la_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
bench_peers_llvm_trace_la_LDFLAGS = $(PEER_LDFLAGS) $(LLVM_LIBS)
endif

if BUILD_TRACY
PEERS += bench/peers/tracy.la
bench_peers_tracy_la_SOURCES = bench/peers/tracy.cpp src/vmcore/backend/tracy-tame.c
bench_peers_tracy_la_CPPFLAGS = $(AM_CPPFLAGS) $(TRACY_CPPFLAGS)
bench_peers_tracy_la_LDFLAGS = $(PEER_LDFLAGS) $(TRACY_LIBS)
endif

EXTRA_LTLIBRARIES = $(PEERS)
CLEANFILES += $(PEERS) bench/peers/peers.svg

PEERS_SCALE = 1
BENCHMARKS += bench-peers
bench-peers: bench/peers/measure$(EXEEXT) $(PEERS)
	@LD_LIBRARY_PATH=.libs $(PYTHON) -B $(srcdir)/bench/peers/compare.py --folder bench/peers \
		--chart $(srcdir)/doc/reference/peers.svg --scale $(PEERS_SCALE) $(PEERS)
