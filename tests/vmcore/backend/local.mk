check_PROGRAMS += tests/vmcore/backend/host
tests_vmcore_backend_host_LDADD = librt-timing.la
TESTS += tests/vmcore/backend/test_builtin.py
EXTRA_DIST += tests/vmcore/backend/scene.py tests/vmcore/backend/test_builtin.py \
	tests/vmcore/backend/test_tracy.py tests/vmcore/backend/test_itt.py \
	tests/vmcore/backend/test_nvtx.py tests/vmcore/backend/test_usdt.py \
	tests/vmcore/backend/on-demand/TracyC.h tests/vmcore/backend/on-demand/client.c

# Without -rpath, libtool makes no shared object of a library that is not installed.
TEST_TOOL_LDFLAGS = -module -avoid-version -shared -rpath $(abs_builddir)

if BUILD_TRACY
TESTS += tests/vmcore/backend/test_tracy.py
check_PROGRAMS += tests/vmcore/backend/tracy-receiver
tests_vmcore_backend_tracy_receiver_SOURCES = tests/vmcore/backend/tracy-receiver.cpp
tests_vmcore_backend_tracy_receiver_CPPFLAGS = $(TRACY_CPPFLAGS)
tests_vmcore_backend_tracy_receiver_LDADD = -llz4
endif

if BUILD_ITT
TESTS += tests/vmcore/backend/test_itt.py
check_LTLIBRARIES += tests/vmcore/backend/itt-collector.la
tests_vmcore_backend_itt_collector_la_CPPFLAGS = $(ITT_CPPFLAGS)
tests_vmcore_backend_itt_collector_la_LDFLAGS = $(TEST_TOOL_LDFLAGS)
endif

if BUILD_NVTX
TESTS += tests/vmcore/backend/test_nvtx.py
check_LTLIBRARIES += tests/vmcore/backend/nvtx-injection.la
tests_vmcore_backend_nvtx_injection_la_CPPFLAGS = $(NVTX_CPPFLAGS)
tests_vmcore_backend_nvtx_injection_la_LDFLAGS = $(TEST_TOOL_LDFLAGS)
endif

if BUILD_USDT
TESTS += tests/vmcore/backend/test_usdt.py
endif
