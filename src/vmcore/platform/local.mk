librt_timing_la_SOURCES += \
	src/vmcore/platform/linux.c \
	src/vmcore/platform/linux-symbols.c \
	src/vmcore/platform/platform.h \
	src/vmcore/platform/posix.c \
	src/vmcore/platform/posix-symbols.c \
	src/vmcore/platform/unix-demangle.c \
	src/vmcore/platform/unix.c src/vmcore/platform/unix.h

librt_timing_la_SOURCES += \
	src/vmcore/platform/linux-streams.c \
	src/vmcore/platform/posix-streams.c \
	src/vmcore/platform/unix-streams.c
