VM_BENCH_FILES = \
	bench/vm/Bare.java \
	bench/vm/BinaryTrees.java \
	bench/vm/Churn.java \
	bench/vm/Constraints.java \
	bench/vm/Hello.java \
	bench/vm/LoopFinder.java \
	bench/vm/Matrix.java \
	bench/vm/NBody.java \
	bench/vm/Scheduler.java \
	bench/vm/Sieve.java \
	bench/vm/Words.java \
	bench/vm/programs.py
EXTRA_DIST += $(VM_BENCH_FILES) bench/vm/figures.py bench/vm/measure.py bench/vm/overhead.py

if BUILD_VM
BENCHMARKS += bench-vm-overhead bench-vm-speed bench-vm-compile-all
CLEAN_HOOKS += clean-vm-bench

VM_FIGURES = python3 -B $(srcdir)/bench/vm/figures.py --rtvm ./rtvm --classes bench/vm/classes

bench/vm/classes/Hello.class: $(VM_BENCH_FILES)
	$(AM_V_GEN)python3 -B $(srcdir)/bench/vm/programs.py bench/vm/classes

# The baseline is this same source, with the same compiler and flags, and no probes.
bench/vm/plain/Makefile:
	$(MKDIR_P) bench/vm/plain
	cd bench/vm/plain && $(abs_srcdir)/configure --quiet --disable-rt-timing --enable-rtvm \
		--disable-tests --disable-command CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)'

bench-vm-overhead: all bench/vm/classes/Hello.class bench/vm/plain/Makefile
	@$(MAKE) $(AM_MAKEFLAGS) -s -C bench/vm/plain >&2
	@python3 -B $(srcdir)/bench/vm/overhead.py --rtvm ./rtvm --plain-rtvm bench/vm/plain/rtvm \
		--classes bench/vm/classes $(VM_FIGURES_FLAGS)

bench-vm-speed: all bench/vm/classes/Hello.class
	@$(VM_FIGURES) startup speed

bench-vm-compile-all: all
	@$(VM_FIGURES) compile_all

clean-vm-bench:
	rm -rf bench/vm/classes bench/vm/plain
endif
