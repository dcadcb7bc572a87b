librt_timing_la_SOURCES += \
	src/vmcore/probe/annotate.c \
	src/vmcore/probe/calltree.c src/vmcore/probe/calltree.h \
	src/vmcore/probe/counter.c src/vmcore/probe/counter.h \
	src/vmcore/probe/dispatch.c src/vmcore/probe/dispatch.h \
	src/vmcore/probe/fiber.c src/vmcore/probe/fiber.h \
	src/vmcore/probe/first-use.h \
	src/vmcore/probe/gate.c src/vmcore/probe/gate.h \
	src/vmcore/probe/meter.c src/vmcore/probe/meter.h \
	src/vmcore/probe/parts.c \
	src/vmcore/probe/problem.c src/vmcore/probe/problem.h \
	src/vmcore/probe/record.c src/vmcore/probe/record.h \
	src/vmcore/probe/registry.c src/vmcore/probe/registry.h \
	src/vmcore/probe/ring.c src/vmcore/probe/ring.h \
	src/vmcore/probe/row.c src/vmcore/probe/row.h \
	src/vmcore/probe/sampling.c src/vmcore/probe/sampling.h \
	src/vmcore/probe/selection.c src/vmcore/probe/selection.h \
	src/vmcore/probe/split.c src/vmcore/probe/split.h \
	src/vmcore/probe/stack.c src/vmcore/probe/stack.h \
	src/vmcore/probe/stamp.c \
	src/vmcore/probe/stopwatch.c \
	src/vmcore/probe/subject.c src/vmcore/probe/subject.h \
	src/vmcore/probe/task.c \
	src/vmcore/probe/task-table.c src/vmcore/probe/task-table.h \
	src/vmcore/probe/thread.c src/vmcore/probe/thread.h \
	src/vmcore/probe/timeline.c src/vmcore/probe/timeline.h \
	src/vmcore/probe/watch.c src/vmcore/probe/watch.h \
	src/vmcore/probe/zone.c
