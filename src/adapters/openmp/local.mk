if BUILD_OPENMP
pkglib_LTLIBRARIES += librt-timing-openmp.la
librt_timing_openmp_la_SOURCES = \
	src/adapters/openmp/account.c \
	src/adapters/openmp/account.h \
	src/adapters/openmp/construct.c \
	src/adapters/openmp/construct.h \
	src/adapters/openmp/gap.c \
	src/adapters/openmp/gap.h \
	src/adapters/openmp/gomp.c \
	src/adapters/openmp/gomp.h \
	src/adapters/openmp/gomp-task.c \
	src/adapters/openmp/region.c \
	src/adapters/openmp/region.h \
	src/adapters/openmp/runtime.c \
	src/adapters/openmp/runtime.h \
	src/adapters/openmp/thread.h \
	src/adapters/openmp/waits.c
librt_timing_openmp_la_CPPFLAGS = $(AM_CPPFLAGS)
librt_timing_openmp_la_CFLAGS = $(ADAPTER_CFLAGS) -fno-plt
librt_timing_openmp_la_LDFLAGS = $(ADAPTER_LDFLAGS)
librt_timing_openmp_la_LIBADD = librt-timing.la -ldl
if BUILD_OMPT
librt_timing_openmp_la_SOURCES += \
	src/adapters/openmp/fork-call.S \
	src/adapters/openmp/kmp-code.c \
	src/adapters/openmp/kmp-code.h \
	src/adapters/openmp/kmp-names.c \
	src/adapters/openmp/kmp-names.h \
	src/adapters/openmp/kmp.c \
	src/adapters/openmp/kmp.h \
	src/adapters/openmp/ompt.c
librt_timing_openmp_la_CPPFLAGS += $(OMPT_CPPFLAGS)
endif
endif
