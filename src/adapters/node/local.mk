if BUILD_NODE_ADAPTER
pkglib_LTLIBRARIES += librt-timing-node.la
librt_timing_node_la_SOURCES = \
	src/adapters/node/modules.c src/adapters/node/modules.h \
	src/adapters/node/preload.c \
	src/adapters/node/rows.c src/adapters/node/rows.h \
	src/adapters/node/spans.c src/adapters/node/spans.h \
	src/adapters/node/threads.c src/adapters/node/threads.h \
	src/adapters/node/tracing.c src/adapters/node/tracing.h \
	src/adapters/node/v8.h
librt_timing_node_la_CFLAGS = $(ADAPTER_CFLAGS)
librt_timing_node_la_LDFLAGS = $(ADAPTER_LDFLAGS)
librt_timing_node_la_LIBADD = librt-timing.la -ldl
endif
