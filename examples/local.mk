# Built by `make check`, or by name: make examples/lua/timed-lua
EXTRA_DIST += examples/lua/glue.lua examples/lua/demo.lua

if BUILD_LUA_EXAMPLE
check_PROGRAMS += examples/lua/timed-lua
examples_lua_timed_lua_CPPFLAGS = $(AM_CPPFLAGS) $(LUA_CFLAGS) \
	-DGLUE_PATH='"$(abs_srcdir)/examples/lua/glue.lua"'
examples_lua_timed_lua_LDADD = librt-timing.la $(LUA_LIBS)
endif

if BUILD_PIPELINE_EXAMPLE
check_PROGRAMS += examples/pipeline/pipeline
examples_pipeline_pipeline_SOURCES = examples/pipeline/pipeline.cpp \
	examples/pipeline/passes.cpp examples/pipeline/passes.h
examples_pipeline_pipeline_CPPFLAGS = $(AM_CPPFLAGS) -DENABLE_RT_TIMING
examples_pipeline_pipeline_LDADD = librt-timing.la
endif

include examples/pool/local.mk
