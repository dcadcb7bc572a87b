librt_timing_la_SOURCES += src/vmcore/backend/builtin.c
