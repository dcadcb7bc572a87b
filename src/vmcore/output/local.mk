librt_timing_la_SOURCES += \
	src/vmcore/output/destination.c src/vmcore/output/destination.h \
	src/vmcore/output/file.c src/vmcore/output/file.h \
	src/vmcore/output/output.c src/vmcore/output/output.h \
	src/vmcore/output/path.c src/vmcore/output/path.h \
	src/vmcore/output/stop.c src/vmcore/output/stop.h \
	src/vmcore/output/trigger.c src/vmcore/output/trigger.h \
	src/vmcore/output/writer.c src/vmcore/output/writer.h \
	src/vmcore/platform/linux-output.c \
	src/vmcore/platform/posix-output.c \
	src/vmcore/platform/unix-output.c
