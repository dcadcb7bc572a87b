TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(PYTHON)
AM_TESTS_ENVIRONMENT = \
	export RT_SOURCE_DIR='$(abs_srcdir)' RT_BUILD_DIR='$(abs_builddir)' \
	RT_PLATFORM='$(RT_PLATFORM)' RT_DEFINES='$(RT_DEFINES)' \
	CC='$(CC)' CXX='$(CXX)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' \
	PYTHONPATH='$(abs_srcdir)/tests/support' PYTHONDONTWRITEBYTECODE=1;
EXTRA_DIST += tests/support/harness.py tests/vmcore/minimal/test_minimal.py

# A Check program is its suite's files, which define test_suite(), and these.
SUITE_MAIN = tests/support/suite-main.c tests/support/suite.h
SUITE_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests/support $(CHECK_CFLAGS)

if BUILD_TESTS
if MINIMAL
include tests/vmcore/minimal/local.mk
else
include tests/vmcore/local.mk
include tests/vmcore/report/local.mk
include tests/vmcore/snapshot/local.mk
include tests/vmcore/output/local.mk
include tests/vmcore/task/local.mk
include tests/vmcore/backend/local.mk
include tests/vm/local.mk
include tests/tools/local.mk
include tests/adapters/local.mk
include tests/install/local.mk
include tests/doc/local.mk
endif
endif
