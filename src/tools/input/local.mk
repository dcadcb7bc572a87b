libcommand_la_SOURCES += \
	src/tools/input/build.h \
	src/tools/input/cacao.c src/tools/input/cacao.h \
	src/tools/input/cacao-groups.c \
	src/tools/input/files.c src/tools/input/files.h \
	src/tools/input/gcc.c src/tools/input/gcc.h \
	src/tools/input/gcc-report.c \
	src/tools/input/json-report.c src/tools/input/json-report.h \
	src/tools/input/json-scan.c src/tools/input/json-scan.h \
	src/tools/input/json-stream.c src/tools/input/json-stream.h \
	src/tools/input/json-value.c src/tools/input/json-value.h \
	src/tools/input/julia.c \
	src/tools/input/llvm.c \
	src/tools/input/periodic.c src/tools/input/periodic.h \
	src/tools/input/reader.h \
	src/tools/input/rustc.c \
	src/tools/input/sarif.c src/tools/input/sarif.h \
	src/tools/input/scanner.c src/tools/input/scanner.h \
	src/tools/input/source.c src/tools/input/source.h \
	src/tools/input/spool.c src/tools/input/spool.h \
	src/tools/input/stored.c src/tools/input/stored.h \
	src/tools/input/tasks.c \
	src/tools/input/text.c src/tools/input/text.h \
	src/tools/input/trace.c src/tools/input/trace.h \
	src/tools/input/trace-events.c \
	src/tools/input/trace-records.h \
	src/tools/input/trace-spans.c
