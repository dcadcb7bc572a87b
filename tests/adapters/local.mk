check_PROGRAMS += tests/adapters/task/task tests/adapters/task/namer
TESTS += tests/adapters/task/task tests/adapters/task/names.py tests/adapters/task/pool.py
tests_adapters_task_task_SOURCES = tests/adapters/task/task.c $(SUITE_MAIN)
tests_adapters_task_task_CPPFLAGS = $(SUITE_CPPFLAGS)
tests_adapters_task_task_LDADD = librt-timing.la $(CHECK_LIBS)
tests_adapters_task_namer_LDADD = librt-timing.la -ldl

if BUILD_OPENMP
TESTS += tests/adapters/openmp/openmp.py
endif
if BUILD_HOTSPOT
TESTS += tests/adapters/hotspot/hotspot.py
endif

EXTRA_DIST += \
	tests/adapters/hotspot/Workload.java \
	tests/adapters/hotspot/hotspot.py \
	tests/adapters/openmp/arrays.f90 \
	tests/adapters/openmp/features.c \
	tests/adapters/openmp/objects.cpp \
	tests/adapters/openmp/openmp.py \
	tests/adapters/openmp/plugin.c \
	tests/adapters/openmp/times.c \
	tests/adapters/task/names.py \
	tests/adapters/task/pool.py
