EXTRA_PROGRAMS += bench/adapters/tasks bench/adapters/batch-time
EXTRA_DIST += bench/adapters/class_library.py bench/adapters/hotspot.py \
	bench/adapters/Threads.java \
	bench/adapters/openmp.py bench/adapters/openmp-load.c bench/adapters/openmp-tiny.c
BENCHMARKS += bench-tasks bench-pool

bench_adapters_tasks_LDADD = librt-timing.la
bench-tasks: bench/adapters/tasks
	@bench/adapters/tasks

bench_adapters_batch_time_SOURCES = bench/adapters/batch-time.c examples/pool/pool.c
bench_adapters_batch_time_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/examples/pool
bench_adapters_batch_time_LDADD = librt-timing.la
bench-pool: bench/adapters/batch-time
	@bench/adapters/batch-time

if BUILD_OPENMP
BENCHMARKS += bench-openmp
bench-openmp: librt-timing-openmp.la
	@python3 $(srcdir)/bench/adapters/openmp.py $(abs_builddir)/.libs/librt-timing-openmp.so
endif

if BUILD_HOTSPOT
BENCHMARKS += bench-hotspot
bench-hotspot: librt-timing-hotspot.la
	@python3 -B $(srcdir)/bench/adapters/hotspot.py $(abs_builddir)/.libs/librt-timing-hotspot.so
endif

EXTRA_DIST += bench/adapters/scripts.py

if BUILD_PYTHON_ADAPTER
BENCHMARKS += bench-python
bench-python: rt-timing librt-timing-python.la .libs/sitecustomize.py
	@python3 $(srcdir)/bench/adapters/scripts.py ./rt-timing python $${RT_PYTHON:-/usr/bin/python3}
endif

if BUILD_NODE_ADAPTER
BENCHMARKS += bench-node
bench-node: rt-timing librt-timing-node.la
	@python3 $(srcdir)/bench/adapters/scripts.py ./rt-timing node $${RT_NODE:-node}
endif
