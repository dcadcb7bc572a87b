lib_LTLIBRARIES += librt-timing.la
include_HEADERS = src/vmcore/rt-timing.h src/vmcore/rt-timing-cacao.hpp
pkgconfig_DATA = rt-timing.pc

librt_timing_la_SOURCES =
nodist_librt_timing_la_SOURCES =
librt_timing_la_CPPFLAGS = $(AM_CPPFLAGS) $(RT_PIC)
librt_timing_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
librt_timing_la_LIBADD = $(RT_LIBS)

EXTRA_DIST += src/vmcore/minimal.c

if MINIMAL
nodist_librt_timing_la_SOURCES += minimal/rt-timing.c
CLEANFILES += minimal/rt-timing.c minimal/rt-timing.h
minimal/rt-timing.c: $(wildcard $(addprefix $(srcdir)/,src/vmcore/*.[ch] src/vmcore/*/*.[ch] \
		packaging/two-file*))
	$(AM_V_GEN)$(SHELL) $(srcdir)/packaging/two-file.sh minimal
else
librt_timing_la_SOURCES += src/vmcore/old-header.c src/vmcore/rt-timing.c src/vmcore/start.c
include src/vmcore/platform/local.mk
include src/vmcore/base/local.mk
include src/vmcore/clock/local.mk
include src/vmcore/probe/local.mk
include src/vmcore/snapshot/local.mk
include src/vmcore/collect/local.mk
include src/vmcore/report/local.mk
include src/vmcore/output/local.mk
include src/vmcore/backend/local.mk
endif
