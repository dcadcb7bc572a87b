VM_SOURCE_FILES = \
	src/vm/classfile/attribute-layouts.c \
	src/vm/classfile/attributes.c \
	src/vm/classfile/class.c \
	src/vm/classfile/class.h \
	src/vm/classfile/constants.c \
	src/vm/classfile/descriptor-pool.c \
	src/vm/classfile/descriptor.c \
	src/vm/classfile/descriptor.h \
	src/vm/classfile/display.c \
	src/vm/classfile/format.c \
	src/vm/classfile/header.c \
	src/vm/classfile/members.c \
	src/vm/classfile/object.h \
	src/vm/classfile/opcodes.c \
	src/vm/classfile/opcodes.h \
	src/vm/classfile/parser.c \
	src/vm/classfile/parser.h \
	src/vm/classfile/writer.c \
	src/vm/classfile/writer.h \
	src/vm/gc/alloc.c \
	src/vm/gc/alloc.h \
	src/vm/gc/buffer.c \
	src/vm/gc/buffer.h \
	src/vm/gc/collector.c \
	src/vm/gc/collector.h \
	src/vm/gc/finalizer-thread.c \
	src/vm/gc/finalizer.c \
	src/vm/gc/finalizer.h \
	src/vm/gc/heap.c \
	src/vm/gc/heap.h \
	src/vm/launcher/bootstrap.c \
	src/vm/launcher/bootstrap.h \
	src/vm/launcher/compile-all.c \
	src/vm/launcher/compile-all.h \
	src/vm/launcher/launcher.c \
	src/vm/launcher/launcher.h \
	src/vm/launcher/options.c \
	src/vm/launcher/options.h \
	src/vm/link/access.c \
	src/vm/link/access.h \
	src/vm/link/dynamic/call-site.c \
	src/vm/link/dynamic/concat.c \
	src/vm/link/dynamic/lambda.c \
	src/vm/link/dynamic/record.c \
	src/vm/link/dynamic/site.c \
	src/vm/link/dynamic/site.h \
	src/vm/link/initialize.c \
	src/vm/link/itable.c \
	src/vm/link/layout.c \
	src/vm/link/linker.c \
	src/vm/link/linker.h \
	src/vm/link/linking.h \
	src/vm/link/resolve.c \
	src/vm/link/resolve.h \
	src/vm/link/vtable.c \
	src/vm/load/arrays.c \
	src/vm/load/cache.c \
	src/vm/load/cache.h \
	src/vm/load/loader.c \
	src/vm/load/loader.h \
	src/vm/load/parse.c \
	src/vm/load/parse.h \
	src/vm/load/registry.c \
	src/vm/load/supertypes.c \
	src/vm/load/supertypes.h \
	src/vm/runtime/call.c \
	src/vm/runtime/call.h \
	src/vm/runtime/exception.c \
	src/vm/runtime/exception.h \
	src/vm/runtime/exit.c \
	src/vm/runtime/exit.h \
	src/vm/runtime/intern.c \
	src/vm/runtime/known.c \
	src/vm/runtime/known.h \
	src/vm/runtime/mirror.c \
	src/vm/runtime/mirror.h \
	src/vm/runtime/monitor.c \
	src/vm/runtime/monitor.h \
	src/vm/runtime/native.c \
	src/vm/runtime/native.h \
	src/vm/runtime/park.c \
	src/vm/runtime/park.h \
	src/vm/runtime/settings.c \
	src/vm/runtime/settings.h \
	src/vm/runtime/stack-trace.c \
	src/vm/runtime/stack-trace.h \
	src/vm/runtime/strings.c \
	src/vm/runtime/strings.h \
	src/vm/runtime/thread-life.c \
	src/vm/runtime/thread.c \
	src/vm/runtime/thread.h \
	src/vm/runtime/throwable.c \
	src/vm/timing/timing.h \
	src/vm/util/arena.c \
	src/vm/util/arena.h \
	src/vm/util/bytes.h \
	src/vm/util/list.c \
	src/vm/util/list.h \
	src/vm/util/log.c \
	src/vm/util/log.h \
	src/vm/util/map.c \
	src/vm/util/map.h \
	src/vm/util/memory.c \
	src/vm/util/memory.h \
	src/vm/util/symbol.c \
	src/vm/util/symbol.h

# Whatever includes the VM's headers or links libvm.la uses these. Heap memory is read as objects, as
# arrays and as words, which strict aliasing would not allow.
VM_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/src/vm $(ZLIB_CFLAGS) \
	-DNEWEST_CLASS_VERSION=$(NEWEST_CLASS_VERSION)
VM_CFLAGS = $(AM_CFLAGS) -fno-strict-aliasing
VM_LIBS = libvm.la

if ENABLE_RT_TIMING
VM_SOURCE_FILES += src/vm/native/timing.c src/vm/timing/detail.c src/vm/timing/detail.h \
	src/vm/timing/timing.c
VM_CPPFLAGS += -DENABLE_RT_TIMING
VM_LIBS += librt-timing.la
else
VM_SOURCE_FILES += src/vm/native/timing-off.c src/vm/timing/timing-off.c
endif

include src/vm/archive/local.mk
include src/vm/verify/local.mk
include src/vm/jit/local.mk
include src/vm/native/local.mk
include src/vm/classlib/local.mk

if BUILD_VM
noinst_LTLIBRARIES += libvm.la
libvm_la_SOURCES = $(VM_SOURCE_FILES)
libvm_la_CPPFLAGS = $(VM_CPPFLAGS)
libvm_la_CFLAGS = $(VM_CFLAGS) -static
libvm_la_LDFLAGS = -static
libvm_la_LIBADD = $(ZLIB_LIBS) -lm

# The timing library is linked in, so that rtvm runs from wherever it is, and a probe is a direct call.
bin_PROGRAMS += rtvm
rtvm_SOURCES = src/vm/launcher/main.c
rtvm_CPPFLAGS = $(VM_CPPFLAGS) -DRTVM_VERSION='"$(PACKAGE_VERSION)"' \
	-DCLASSLIB_INSTALL_DIR='"$(CLASSLIB_INSTALL_DIR)"'
rtvm_CFLAGS = $(VM_CFLAGS)
rtvm_LDFLAGS = -static
rtvm_LDADD = $(VM_LIBS)
endif
