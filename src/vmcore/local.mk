lib_LTLIBRARIES += librt-timing.la
include_HEADERS = src/vmcore/rt-timing.h
pkgconfig_DATA = rt-timing.pc

librt_timing_la_SOURCES = src/vmcore/old-header.c src/vmcore/rt-timing.c src/vmcore/start.c
librt_timing_la_CPPFLAGS = $(AM_CPPFLAGS) $(RT_PIC)
librt_timing_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
librt_timing_la_LIBADD = $(RT_LIBS)

include src/vmcore/platform/local.mk
include src/vmcore/base/local.mk
include src/vmcore/clock/local.mk
include src/vmcore/probe/local.mk
include src/vmcore/snapshot/local.mk
include src/vmcore/collect/local.mk
include src/vmcore/report/local.mk
include src/vmcore/output/local.mk
include src/vmcore/backend/local.mk
