# The adapters link the shared library, so a host that has probes of its own keeps one account.
# They find it in the folder above theirs: otherwise every program that they are loaded into would
# fail to start until someone had run ldconfig.
ADAPTER_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
ADAPTER_LDFLAGS = -module -avoid-version -shared -Wl,-z,nodelete -Wl,-rpath,'$$ORIGIN/..'

if BUILD_OPENMP
pkglib_LTLIBRARIES += librt-timing-openmp.la
librt_timing_openmp_la_SOURCES = \
	src/adapters/openmp/account.c \
	src/adapters/openmp/account.h \
	src/adapters/openmp/construct.c \
	src/adapters/openmp/construct.h \
	src/adapters/openmp/gomp.c \
	src/adapters/openmp/gomp.h \
	src/adapters/openmp/gomp-task.c \
	src/adapters/openmp/runtime.c \
	src/adapters/openmp/runtime.h
librt_timing_openmp_la_CPPFLAGS = $(AM_CPPFLAGS)
librt_timing_openmp_la_CFLAGS = $(ADAPTER_CFLAGS)
librt_timing_openmp_la_LDFLAGS = $(ADAPTER_LDFLAGS)
librt_timing_openmp_la_LIBADD = librt-timing.la -ldl
if BUILD_OMPT
librt_timing_openmp_la_SOURCES += \
	src/adapters/openmp/fork-call.S \
	src/adapters/openmp/kmp-names.c \
	src/adapters/openmp/kmp-names.h \
	src/adapters/openmp/kmp.c \
	src/adapters/openmp/kmp.h \
	src/adapters/openmp/ompt.c
librt_timing_openmp_la_CPPFLAGS += $(OMPT_CPPFLAGS)
endif
endif

if BUILD_HOTSPOT
pkglib_LTLIBRARIES += librt-timing-hotspot.la
librt_timing_hotspot_la_SOURCES = \
	src/adapters/hotspot/agent.c \
	src/adapters/hotspot/counters.c \
	src/adapters/hotspot/counters.h \
	src/adapters/hotspot/rows.c \
	src/adapters/hotspot/rows.h \
	src/adapters/hotspot/threads.c \
	src/adapters/hotspot/threads.h
librt_timing_hotspot_la_CPPFLAGS = $(AM_CPPFLAGS) $(JVMTI_CPPFLAGS)
librt_timing_hotspot_la_CFLAGS = $(ADAPTER_CFLAGS)
librt_timing_hotspot_la_LDFLAGS = $(ADAPTER_LDFLAGS)
librt_timing_hotspot_la_LIBADD = librt-timing.la -ldl
endif

# Installing an adapter links it again, against the installed library, which must be there first.
install_adapters = install-pkglibLTLIBRARIES
$(install_adapters): install-libLTLIBRARIES
