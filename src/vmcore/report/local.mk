librt_timing_la_SOURCES += \
	src/vmcore/report/escape.c src/vmcore/report/escape.h \
	src/vmcore/report/figures.c src/vmcore/report/figures.h \
	src/vmcore/report/format.h \
	src/vmcore/report/json.c \
	src/vmcore/report/notes.c src/vmcore/report/notes.h \
	src/vmcore/report/number.c src/vmcore/report/number.h \
	src/vmcore/report/outline.c src/vmcore/report/outline.h \
	src/vmcore/report/report.c src/vmcore/report/report.h \
	src/vmcore/report/sink.c src/vmcore/report/sink.h \
	src/vmcore/report/table.c \
	src/vmcore/report/words.c
