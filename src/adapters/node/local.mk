# The command reads the trace and makes the report, so this one does not link the library.
if BUILD_NODE_ADAPTER
pkglib_LTLIBRARIES += librt-timing-node.la
librt_timing_node_la_SOURCES = \
	src/adapters/node/preload.c \
	src/adapters/node/tracing.c \
	src/adapters/node/tracing.h
librt_timing_node_la_CFLAGS = $(ADAPTER_CFLAGS)
librt_timing_node_la_LDFLAGS = $(ADAPTER_LDFLAGS)
librt_timing_node_la_LIBADD = -ldl
endif
