check_PROGRAMS += tests/vmcore/output/host
tests_vmcore_output_host_SOURCES = tests/vmcore/output/host.c
tests_vmcore_output_host_CPPFLAGS = $(AM_CPPFLAGS) -DENABLE_RT_TIMING
tests_vmcore_output_host_LDADD = librt-timing.la -ldl
tests_vmcore_output_host_LDFLAGS = -static

check_PROGRAMS += tests/vmcore/output/setting
tests_vmcore_output_setting_SOURCES = tests/vmcore/output/setting.c $(SUITE_MAIN)
tests_vmcore_output_setting_CPPFLAGS = $(SUITE_CPPFLAGS)
tests_vmcore_output_setting_LDADD = librt-timing.la $(CHECK_LIBS)
tests_vmcore_output_setting_LDFLAGS = -static

check_PROGRAMS += tests/vmcore/output/harsh
tests_vmcore_output_harsh_SOURCES = tests/vmcore/output/harsh.c
tests_vmcore_output_harsh_CPPFLAGS = $(AM_CPPFLAGS) -DENABLE_RT_TIMING
tests_vmcore_output_harsh_LDADD = librt-timing.la -ldl
tests_vmcore_output_harsh_LDFLAGS = -static -Wl,--wrap=rtt_count_threads

check_PROGRAMS += tests/vmcore/output/allocator
tests_vmcore_output_allocator_SOURCES = tests/vmcore/output/allocator.c
tests_vmcore_output_allocator_CPPFLAGS = $(AM_CPPFLAGS) -DENABLE_RT_TIMING
tests_vmcore_output_allocator_LDADD = librt-timing.la
tests_vmcore_output_allocator_LDFLAGS = -static

TESTS += tests/vmcore/output/test_harsh.py tests/vmcore/output/test_system_calls.py
EXTRA_DIST += tests/vmcore/output/test_harsh.py tests/vmcore/output/test_system_calls.py

TESTS += tests/vmcore/output/setting tests/vmcore/output/test_files.py \
	tests/vmcore/output/test_periodic.py
EXTRA_DIST += tests/vmcore/output/test_files.py tests/vmcore/output/test_periodic.py \
	tests/support/scripted_host.py

check_PROGRAMS += tests/vmcore/output/stopped
tests_vmcore_output_stopped_SOURCES = tests/vmcore/output/stopped.c
tests_vmcore_output_stopped_LDADD = librt-timing.la
tests_vmcore_output_stopped_LDFLAGS = -static -Wl,--wrap=calloc
TESTS += tests/vmcore/output/test_recorder.py
EXTRA_DIST += tests/vmcore/output/test_recorder.py
