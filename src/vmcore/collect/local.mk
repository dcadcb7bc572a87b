librt_timing_la_SOURCES += \
	src/vmcore/collect/callbacks.c \
	src/vmcore/collect/capture.c src/vmcore/collect/capture.h \
	src/vmcore/collect/derive.c \
	src/vmcore/collect/estimate.c \
	src/vmcore/collect/events.c \
	src/vmcore/collect/lists.c \
	src/vmcore/collect/measure.c \
	src/vmcore/collect/names.c \
	src/vmcore/collect/ring-events.c \
	src/vmcore/collect/runs.c \
	src/vmcore/collect/spans.c src/vmcore/collect/spans.h \
	src/vmcore/collect/take.c src/vmcore/collect/take.h
