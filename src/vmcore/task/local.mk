librt_timing_la_SOURCES += \
	src/vmcore/task/names.c \
	src/vmcore/task/symbols.c \
	src/vmcore/task/symbols.h \
	src/vmcore/task/table.c \
	src/vmcore/task/table.h \
	src/vmcore/task/task.c
