TESTS += tests/adapters/pool.py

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
	tests/adapters/pool.py
