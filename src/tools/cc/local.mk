libcommand_la_SOURCES += \
	src/tools/cc/cc.h \
	src/tools/cc/collect.c \
	src/tools/cc/diagnostics.c src/tools/cc/diagnostics.h \
	src/tools/cc/invocation.c src/tools/cc/invocation.h \
	src/tools/cc/launcher.c \
	src/tools/cc/page.c \
	src/tools/cc/passes.c src/tools/cc/passes.h \
	src/tools/cc/record.c src/tools/cc/record.h \
	src/tools/cc/request.c src/tools/cc/request.h \
	src/tools/cc/rows.h

# The module runs inside the user's GCC, so it takes none of CFLAGS, such as a sanitizer.
gcctimersdir = $(pkglibdir)
gcctimers_DATA = .libs/librt-timing-gcc.so
EXTRA_rt_timing_DEPENDENCIES = $(gcctimers_DATA)
CLEANFILES += $(gcctimers_DATA)
EXTRA_libcommand_la_SOURCES = src/tools/cc/gcc-timers.c
.libs/librt-timing-gcc.so: $(srcdir)/src/tools/cc/gcc-timers.c
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) -D_GNU_SOURCE $(RT_WARNINGS) -O2 -fPIC -shared -o $@ $<
