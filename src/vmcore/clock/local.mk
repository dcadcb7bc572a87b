librt_timing_la_SOURCES += \
	src/vmcore/clock/model.c src/vmcore/clock/model.h \
	src/vmcore/clock/source.c src/vmcore/clock/source.h
