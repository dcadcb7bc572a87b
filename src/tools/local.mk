COMMAND_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/src/tools $(JANSSON_CFLAGS) \
	-DCOMMAND_VERSION='"$(VERSION)"' -DADAPTER_FOLDER='"$(pkglibdir)"'

# Link with -static: the command uses the inside of the library, which the shared one hides.
COMMAND_LIBS = libcommand.la librt-timing.la $(JANSSON_LIBS) -lm

if BUILD_COMMAND
bin_PROGRAMS += rt-timing
dist_man_MANS += src/tools/rt-timing.1
rt_timing_SOURCES = src/tools/main.c
rt_timing_CPPFLAGS = $(COMMAND_CPPFLAGS)
rt_timing_LDADD = $(COMMAND_LIBS)
rt_timing_LDFLAGS = -static

noinst_LTLIBRARIES += libcommand.la
libcommand_la_CPPFLAGS = $(COMMAND_CPPFLAGS)
libcommand_la_LDFLAGS = -static
libcommand_la_SOURCES = \
	src/tools/commands.h \
	src/tools/compare/comparison.c src/tools/compare/comparison.h \
	src/tools/compare/judge.c \
	src/tools/compare/rows.c src/tools/compare/rows.h \
	src/tools/compare/significance.c src/tools/compare/significance.h \
	src/tools/compare/speed.c src/tools/compare/speed.h \
	src/tools/compare/spread.c src/tools/compare/spread.h \
	src/tools/compare/verdict.c src/tools/compare/verdict-data.c src/tools/compare/verdict.h \
	src/tools/compare/wording.c src/tools/compare/wording.h \
	src/tools/diff.c \
	src/tools/emit.c src/tools/emit.h \
	src/tools/help.c \
	src/tools/narrow/narrow.h src/tools/narrow/timers.c src/tools/narrow/window.c \
	src/tools/only.c src/tools/only.h \
	src/tools/options.c src/tools/options.h \
	src/tools/report.c \
	src/tools/run/adapters.c src/tools/run/adapters.h \
	src/tools/run/child.c src/tools/run/child.h \
	src/tools/run/feed.c src/tools/run/feed.h \
	src/tools/run/overhear.c src/tools/run/overhear.h \
	src/tools/run/program.c src/tools/run/program.h \
	src/tools/run/roll.c src/tools/run/roll.h \
	src/tools/run/run.c \
	src/tools/run/runner.c src/tools/run/runner.h \
	src/tools/run/scratch.c src/tools/run/scratch.h \
	src/tools/run/turns.c \
	src/tools/support.c src/tools/support.h \
	src/tools/top/screen.c src/tools/top/screen.h \
	src/tools/top/top.c \
	src/tools/top/view.c src/tools/top/view.h
include src/tools/input/local.mk
include src/tools/cc/local.mk
endif
