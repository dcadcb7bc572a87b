librt_timing_la_SOURCES += \
	src/vmcore/report/csv.c \
	src/vmcore/report/details.c src/vmcore/report/details.h \
	src/vmcore/report/escape.c src/vmcore/report/escape.h \
	src/vmcore/report/figures.c src/vmcore/report/figures.h \
	src/vmcore/report/flat.c \
	src/vmcore/report/folded.c \
	src/vmcore/report/format.h \
	src/vmcore/report/gzip.c src/vmcore/report/gzip.h \
	src/vmcore/report/html.c \
	src/vmcore/report/json.c \
	src/vmcore/report/long.c \
	src/vmcore/report/markdown.c \
	src/vmcore/report/notes.c src/vmcore/report/notes.h \
	src/vmcore/report/number.c src/vmcore/report/number.h \
	src/vmcore/report/outline.c src/vmcore/report/outline.h \
	src/vmcore/report/overview.c \
	src/vmcore/report/pprof.c \
	src/vmcore/report/prometheus.c \
	src/vmcore/report/report.c src/vmcore/report/report.h \
	src/vmcore/report/sink.c src/vmcore/report/sink.h \
	src/vmcore/report/summary.c \
	src/vmcore/report/table.c \
	src/vmcore/report/tasks.c \
	src/vmcore/report/trace.c \
	src/vmcore/report/tree.c \
	src/vmcore/report/words.c \
	src/vmcore/report/worst.c
nodist_librt_timing_la_SOURCES += src/vmcore/report/page-text.c

# The style, then the scripts, each after those that it imports.
PAGE_FILES = \
	$(srcdir)/src/vmcore/report/page/page.css \
	$(srcdir)/src/vmcore/report/page/text.js \
	$(srcdir)/src/vmcore/report/page/model.js \
	$(srcdir)/src/vmcore/report/page/address.js \
	$(srcdir)/src/vmcore/report/page/colour.js \
	$(srcdir)/src/vmcore/report/page/view.js \
	$(srcdir)/src/vmcore/report/page/tooltip.js \
	$(srcdir)/src/vmcore/report/page/history.js \
	$(srcdir)/src/vmcore/report/page/series.js \
	$(srcdir)/src/vmcore/report/page/lanes.js \
	$(srcdir)/src/vmcore/report/page/axis.js \
	$(srcdir)/src/vmcore/report/page/worst.js \
	$(srcdir)/src/vmcore/report/page/search.js \
	$(srcdir)/src/vmcore/report/page/flame.js \
	$(srcdir)/src/vmcore/report/page/timers.js \
	$(srcdir)/src/vmcore/report/page/difference.js \
	$(srcdir)/src/vmcore/report/page/lists.js \
	$(srcdir)/src/vmcore/report/page/main.js
PAGE_EMBED = $(srcdir)/src/vmcore/report/page/embed.sh

src/vmcore/report/page-text.c: $(PAGE_EMBED) $(PAGE_FILES)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $(PAGE_EMBED) $(PAGE_FILES) >$@.tmp && mv $@.tmp $@

EXTRA_DIST += $(PAGE_EMBED) $(PAGE_FILES) src/vmcore/report/page/types.js
CLEANFILES += src/vmcore/report/page-text.c
