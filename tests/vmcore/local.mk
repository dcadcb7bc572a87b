# These see the library's insides, so they link it statically.
check_PROGRAMS += tests/vmcore/core-suite tests/vmcore/no-memory tests/vmcore/steps
TESTS += tests/vmcore/core-suite tests/vmcore/steps tests/vmcore/no-memory tests/vmcore/test_hosts.py

CORE_FIXTURE = $(SUITE_MAIN) tests/vmcore/fixture.c tests/vmcore/fixture.h

tests_vmcore_core_suite_SOURCES = $(CORE_FIXTURE) \
	tests/vmcore/clock.c \
	tests/vmcore/core.c \
	tests/vmcore/core.h \
	tests/vmcore/extras.c \
	tests/vmcore/fibers.c \
	tests/vmcore/history.c \
	tests/vmcore/hostile.c \
	tests/vmcore/live.c \
	tests/vmcore/observers.c \
	tests/vmcore/sampling.c \
	tests/vmcore/ring.c \
	tests/vmcore/schedules.c \
	tests/vmcore/scopes.c \
	tests/vmcore/snapshots.c \
	tests/vmcore/stopwatches.c \
	tests/vmcore/table.c \
	tests/vmcore/timers.c \
	tests/vmcore/worst.c \
	tests/vmcore/zones.c
tests_vmcore_core_suite_CPPFLAGS = $(SUITE_CPPFLAGS)
tests_vmcore_core_suite_LDADD = librt-timing.la $(CHECK_LIBS)
tests_vmcore_core_suite_LDFLAGS = -static

# Binding at once spares it from stepping through the dynamic linker.
tests_vmcore_steps_SOURCES = $(CORE_FIXTURE) tests/vmcore/steps.c
tests_vmcore_steps_CPPFLAGS = $(SUITE_CPPFLAGS)
tests_vmcore_steps_LDADD = librt-timing.la $(CHECK_LIBS)
tests_vmcore_steps_LDFLAGS = -static -Wl,-z,now

tests_vmcore_no_memory_SOURCES = $(CORE_FIXTURE) tests/vmcore/no-memory.c
tests_vmcore_no_memory_CPPFLAGS = $(SUITE_CPPFLAGS)
tests_vmcore_no_memory_LDADD = librt-timing.la $(CHECK_LIBS)
tests_vmcore_no_memory_LDFLAGS = -static -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=mmap

EXTRA_DIST += tests/vmcore/test_hosts.py tests/vmcore/cacao-table.txt \
	tests/vmcore/hosts/allocator.c \
	tests/vmcore/hosts/coroutines.cc \
	tests/vmcore/hosts/crash.c \
	tests/vmcore/hosts/crowd.c \
	tests/vmcore/hosts/exceptions.cc \
	tests/vmcore/hosts/guest.c \
	tests/vmcore/hosts/lifecycle.c \
	tests/vmcore/hosts/loader.c \
	tests/vmcore/hosts/phases.c \
	tests/vmcore/hosts/plugin.c \
	tests/vmcore/hosts/table.c
