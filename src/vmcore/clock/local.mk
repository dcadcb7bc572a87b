librt_timing_la_SOURCES += \
	src/vmcore/clock/coarse.c src/vmcore/clock/coarse.h \
	src/vmcore/clock/model.c src/vmcore/clock/model.h \
	src/vmcore/clock/source.c src/vmcore/clock/source.h \
	src/vmcore/clock/trust.c src/vmcore/clock/trust.h
