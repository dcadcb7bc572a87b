librt_timing_la_SOURCES += \
	src/vmcore/snapshot/build.c \
	src/vmcore/snapshot/histogram.c \
	src/vmcore/snapshot/history.c \
	src/vmcore/snapshot/match.c \
	src/vmcore/snapshot/merge.c \
	src/vmcore/snapshot/range.c \
	src/vmcore/snapshot/snapshot.h \
	src/vmcore/snapshot/store.c src/vmcore/snapshot/store.h \
	src/vmcore/snapshot/subtract.c \
	src/vmcore/snapshot/trim.c \
	src/vmcore/snapshot/walk.c \
	src/vmcore/snapshot/worst-runs.c
