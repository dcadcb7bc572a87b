librt_timing_la_SOURCES += src/vmcore/backend/builtin.c src/vmcore/backend/builtin.h

if BUILD_TRACY
librt_timing_la_SOURCES += src/vmcore/backend/tracy.c src/vmcore/platform/unix-modules.c
librt_timing_la_CPPFLAGS += -DRTT_WITH_TRACY -DRTT_MODULE_DIR='"$(pkglibdir)"'

pkglib_LTLIBRARIES += rt-timing-tracy.la
rt_timing_tracy_la_SOURCES = src/vmcore/backend/tracy-module.c src/vmcore/backend/tracy-tame.c
rt_timing_tracy_la_CPPFLAGS = $(AM_CPPFLAGS) $(TRACY_CPPFLAGS)
rt_timing_tracy_la_LDFLAGS = -module -avoid-version -shared
rt_timing_tracy_la_LIBADD = $(TRACY_LIBS) -ldl
endif

if BUILD_ITT
librt_timing_la_SOURCES += src/vmcore/backend/itt.c
librt_timing_la_CPPFLAGS += -DRTT_WITH_ITT $(ITT_CPPFLAGS)
endif

if BUILD_NVTX
librt_timing_la_SOURCES += src/vmcore/backend/nvtx.c
librt_timing_la_CPPFLAGS += -DRTT_WITH_NVTX $(NVTX_CPPFLAGS)
endif

if BUILD_USDT
librt_timing_la_SOURCES += src/vmcore/backend/usdt.c
librt_timing_la_CPPFLAGS += -DRTT_WITH_USDT
endif

# .ci/steps/40-backends lints these.
PROFILER_FILES = \
	src/vmcore/backend/itt.c src/vmcore/backend/nvtx.c src/vmcore/backend/usdt.c \
	src/vmcore/backend/tracy.c src/vmcore/backend/tracy-module.c \
	tests/vmcore/backend/itt-collector.c tests/vmcore/backend/nvtx-injection.c \
	tests/vmcore/backend/tracy-receiver.cpp bench/peers/timevar.c bench/peers/tracy.cpp \
	bench/peers/llvm-timer.cpp bench/peers/llvm-trace.cpp
LINTED_ELSEWHERE += $(PROFILER_FILES)
