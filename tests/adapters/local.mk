TESTS += tests/adapters/test_pool.py

if BUILD_OPENMP
TESTS += tests/adapters/openmp/test_openmp.py
endif
if BUILD_HOTSPOT
TESTS += tests/adapters/hotspot/test_hotspot.py
endif

EXTRA_DIST += \
	tests/adapters/hotspot/Workload.java \
	tests/adapters/hotspot/test_hotspot.py \
	tests/adapters/openmp/arrays.f90 \
	tests/adapters/openmp/features.c \
	tests/adapters/openmp/objects.cpp \
	tests/adapters/openmp/test_openmp.py \
	tests/adapters/openmp/plugin.c \
	tests/adapters/openmp/times.c \
	tests/adapters/test_pool.py
