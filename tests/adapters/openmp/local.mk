if BUILD_OPENMP
TESTS += tests/adapters/openmp/test_openmp.py
endif

EXTRA_DIST += \
	tests/adapters/openmp/arrays.f90 \
	tests/adapters/openmp/features.c \
	tests/adapters/openmp/hosts.c \
	tests/adapters/openmp/hot.c \
	tests/adapters/openmp/names.c \
	tests/adapters/openmp/objects.cpp \
	tests/adapters/openmp/plugin.c \
	tests/adapters/openmp/test_openmp.py \
	tests/adapters/openmp/times.c \
	tests/adapters/openmp/work.h
