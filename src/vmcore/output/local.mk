librt_timing_la_SOURCES += \
	src/vmcore/output/destination.c src/vmcore/output/destination.h \
	src/vmcore/output/job.c src/vmcore/output/job.h \
	src/vmcore/output/output.c src/vmcore/output/output.h \
	src/vmcore/output/path.c src/vmcore/output/path.h \
	src/vmcore/output/stream.c src/vmcore/output/stream.h \
	src/vmcore/output/trigger.c src/vmcore/output/trigger.h
