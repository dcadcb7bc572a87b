lib_LTLIBRARIES += librt-timing.la
include_HEADERS = src/vmcore/rt-timing.h
pkgconfig_DATA = rt-timing.pc

librt_timing_la_SOURCES = \
	src/vmcore/hooks.h \
	src/vmcore/text.h \
	src/vmcore/rt-timing.c \
	src/vmcore/snapshot/snapshot.h \
	src/vmcore/snapshot/store.h \
	src/vmcore/snapshot/build.c \
	src/vmcore/snapshot/histogram.c \
	src/vmcore/snapshot/match.c \
	src/vmcore/snapshot/merge.c \
	src/vmcore/snapshot/store.c \
	src/vmcore/snapshot/subtract.c \
	src/vmcore/snapshot/walk.c
librt_timing_la_CPPFLAGS = $(AM_CPPFLAGS)
librt_timing_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
librt_timing_la_LIBADD =

include src/vmcore/report/local.mk
include src/vmcore/output/local.mk
include src/vmcore/backend/local.mk
include src/vmcore/task/local.mk
