# One non-recursive build. Each folder adds its own files in a local.mk.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE $(RT_DEFINES) -I$(srcdir)/src/vmcore
AM_CFLAGS = -std=c11 -pthread $(RT_WARNINGS)
AM_CXXFLAGS = -pthread $(RT_WARNINGS)

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
lib_LTLIBRARIES =
pkglib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
noinst_DATA =
check_DATA =
dist_man_MANS =
BUILT_SOURCES =
TESTS =
EXTRA_DIST = .clang-format .clang-tidy LICENSE README.md doc scripts
CLEANFILES = $(EXTRA_PROGRAMS)

# A folder lists its phony targets in these, since automake allows each hook only one rule.
ALL_HOOKS =
INSTALL_HOOKS =
UNINSTALL_HOOKS =
CLEAN_HOOKS =
BENCHMARKS =

# Sources that scripts/lint cannot parse without the headers that their own CI step installs.
LINTED_ELSEWHERE =

include src/vmcore/local.mk
include src/vm/local.mk
include src/tools/local.mk
include src/adapters/local.mk
include packaging/local.mk
include examples/local.mk
include tests/local.mk
include bench/local.mk

all-local: $(ALL_HOOKS)
install-data-local: $(INSTALL_HOOKS)
uninstall-local: $(UNINSTALL_HOOKS)
clean-local: $(CLEAN_HOOKS)

# One at a time, even under -j: two benchmarks side by side would measure each other.
bench: all
	@for name in $(BENCHMARKS); do $(MAKE) $(AM_MAKEFLAGS) $$name || exit; done

# Assertions would be timed too. TRIAL=1 is for a run whose figures nobody reads.
$(BENCHMARKS): | fit-for-timing
fit-for-timing:
if ASSERTIONS
	@test -n '$(TRIAL)' || { echo 'This build has assertions, which would be timed too.' \
		'Use scripts/bench, or configure with --disable-assertions.' >&2; exit 1; }
endif

.PHONY: fit-for-timing bench $(BENCHMARKS) $(ALL_HOOKS) $(INSTALL_HOOKS) $(UNINSTALL_HOOKS) $(CLEAN_HOOKS)
