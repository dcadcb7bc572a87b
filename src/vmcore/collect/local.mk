librt_timing_la_SOURCES += \
	src/vmcore/collect/capture.c src/vmcore/collect/capture.h \
	src/vmcore/collect/derive.c \
	src/vmcore/collect/names.c \
	src/vmcore/collect/take.c src/vmcore/collect/take.h
