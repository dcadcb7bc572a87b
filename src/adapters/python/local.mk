# It keeps to CPython's stable ABI and links no libpython, so one build serves every version.
if BUILD_PYTHON_ADAPTER
pkglib_LTLIBRARIES += librt-timing-python.la
librt_timing_python_la_SOURCES = \
	src/adapters/python/account.c \
	src/adapters/python/account.h \
	src/adapters/python/hooks.h \
	src/adapters/python/imports.c \
	src/adapters/python/module.c \
	src/adapters/python/process.c
librt_timing_python_la_CPPFLAGS = $(AM_CPPFLAGS) $(CPYTHON_CPPFLAGS)
librt_timing_python_la_CFLAGS = $(ADAPTER_CFLAGS)
librt_timing_python_la_LDFLAGS = $(ADAPTER_LDFLAGS)
librt_timing_python_la_LIBADD = librt-timing.la

# The command looks for both files in one folder, in the build tree too.
pkglib_scriptdir = $(pkglibdir)
pkglib_script_DATA = src/adapters/python/sitecustomize.py
noinst_DATA += .libs/sitecustomize.py
.libs/sitecustomize.py: src/adapters/python/sitecustomize.py
	$(AM_V_GEN)$(MKDIR_P) .libs && cp -f $< $@
endif

EXTRA_DIST += src/adapters/python/sitecustomize.py
