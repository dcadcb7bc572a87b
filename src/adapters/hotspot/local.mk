if BUILD_HOTSPOT
pkglib_LTLIBRARIES += librt-timing-hotspot.la
librt_timing_hotspot_la_SOURCES = \
	src/adapters/hotspot/agent.c \
	src/adapters/hotspot/counters.c \
	src/adapters/hotspot/counters.h \
	src/adapters/hotspot/jvm.c \
	src/adapters/hotspot/jvm.h \
	src/adapters/hotspot/redirect.c \
	src/adapters/hotspot/redirect.h \
	src/adapters/hotspot/rows.c \
	src/adapters/hotspot/rows.h \
	src/adapters/hotspot/stalls.c \
	src/adapters/hotspot/stalls.h \
	src/adapters/hotspot/threads.c \
	src/adapters/hotspot/threads.h
librt_timing_hotspot_la_CPPFLAGS = $(AM_CPPFLAGS) $(JVMTI_CPPFLAGS)
librt_timing_hotspot_la_CFLAGS = $(ADAPTER_CFLAGS)
librt_timing_hotspot_la_LDFLAGS = $(ADAPTER_LDFLAGS)
librt_timing_hotspot_la_LIBADD = librt-timing.la -ldl
endif
