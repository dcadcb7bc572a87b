lib_LTLIBRARIES += librt-timing.la
include_HEADERS = src/vmcore/rt-timing.h
pkgconfig_DATA = rt-timing.pc

librt_timing_la_SOURCES = \
	src/vmcore/arena.c \
	src/vmcore/arena.h \
	src/vmcore/cell.h \
	src/vmcore/hooks.h \
	src/vmcore/problem.c \
	src/vmcore/problem.h \
	src/vmcore/registry.c \
	src/vmcore/registry.h \
	src/vmcore/rt-timing.c \
	src/vmcore/selection.c \
	src/vmcore/selection.h \
	src/vmcore/start.c \
	src/vmcore/start.h \
	src/vmcore/text.h \
	src/vmcore/clock/model.c \
	src/vmcore/clock/model.h \
	src/vmcore/clock/platform.c \
	src/vmcore/clock/platform.h \
	src/vmcore/clock/source.c \
	src/vmcore/clock/source.h \
	src/vmcore/probe/annotate.c \
	src/vmcore/probe/counter.c \
	src/vmcore/probe/counter.h \
	src/vmcore/probe/dispatch.c \
	src/vmcore/probe/dispatch.h \
	src/vmcore/probe/fiber.c \
	src/vmcore/probe/record.c \
	src/vmcore/probe/record.h \
	src/vmcore/probe/row.c \
	src/vmcore/probe/row.h \
	src/vmcore/probe/stack.c \
	src/vmcore/probe/stack.h \
	src/vmcore/probe/stopwatch.c \
	src/vmcore/probe/subject.c \
	src/vmcore/probe/subject.h \
	src/vmcore/probe/timeline.c \
	src/vmcore/probe/timeline.h \
	src/vmcore/probe/calltree.c \
	src/vmcore/probe/calltree.h \
	src/vmcore/probe/zone.c \
	src/vmcore/snapshot/build.c \
	src/vmcore/snapshot/capture.c \
	src/vmcore/snapshot/capture.h \
	src/vmcore/snapshot/derive.c \
	src/vmcore/snapshot/histogram.c \
	src/vmcore/snapshot/match.c \
	src/vmcore/snapshot/merge.c \
	src/vmcore/snapshot/snapshot.h \
	src/vmcore/snapshot/store.c \
	src/vmcore/snapshot/store.h \
	src/vmcore/snapshot/subtract.c \
	src/vmcore/snapshot/take.c \
	src/vmcore/snapshot/take.h \
	src/vmcore/snapshot/walk.c
librt_timing_la_CPPFLAGS = $(AM_CPPFLAGS)
librt_timing_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
librt_timing_la_LIBADD =

include src/vmcore/report/local.mk
include src/vmcore/output/local.mk
include src/vmcore/backend/local.mk
include src/vmcore/task/local.mk
