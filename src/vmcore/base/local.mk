librt_timing_la_SOURCES += \
	src/vmcore/base/arena.c src/vmcore/base/arena.h \
	src/vmcore/base/assert.h \
	src/vmcore/base/buckets.c src/vmcore/base/buckets.h \
	src/vmcore/base/cacao-rows.c src/vmcore/base/cacao-rows.h \
	src/vmcore/base/cell.h \
	src/vmcore/base/latch.h \
	src/vmcore/base/setting.c src/vmcore/base/setting.h \
	src/vmcore/base/stream.c src/vmcore/base/stream.h \
	src/vmcore/base/text.h \
	src/vmcore/base/warn.c src/vmcore/base/warn.h
