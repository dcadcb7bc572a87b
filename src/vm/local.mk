VM_SOURCE_FILES = \
	src/vm/classfile/class.h \
	src/vm/classfile/descriptor.h \
	src/vm/classfile/opcodes.c \
	src/vm/classfile/opcodes.h \
	src/vm/gc/alloc.h \
	src/vm/link/linker.h \
	src/vm/link/resolve.h \
	src/vm/load/loader.h \
	src/vm/runtime/call.h \
	src/vm/runtime/exception.h \
	src/vm/runtime/mirror.h \
	src/vm/runtime/monitor.h \
	src/vm/runtime/native.h \
	src/vm/runtime/object.h \
	src/vm/runtime/options.h \
	src/vm/runtime/strings.h \
	src/vm/runtime/thread.h \
	src/vm/runtime/timing.h \
	src/vm/util/arena.c \
	src/vm/util/arena.h \
	src/vm/util/list.c \
	src/vm/util/list.h \
	src/vm/util/map.c \
	src/vm/util/map.h \
	src/vm/util/memory.c \
	src/vm/util/memory.h \
	src/vm/util/symbol.c \
	src/vm/util/symbol.h

# Whatever includes the VM's headers or links libvm.la uses these.
VM_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/src/vm $(ZLIB_CFLAGS)
if ENABLE_RT_TIMING
VM_CPPFLAGS += -DENABLE_RT_TIMING
endif

# Heap memory is read as objects, as arrays and as words.
VM_CFLAGS = $(AM_CFLAGS) -fno-strict-aliasing

include src/vm/archive/local.mk
include src/vm/verify/local.mk
include src/vm/jit/local.mk
include src/vm/native/local.mk
include src/vm/classlib/local.mk

if BUILD_VM
noinst_LTLIBRARIES += libvm.la
libvm_la_SOURCES = $(VM_SOURCE_FILES)
libvm_la_CPPFLAGS = $(VM_CPPFLAGS)
libvm_la_CFLAGS = $(VM_CFLAGS)
libvm_la_LIBTOOLFLAGS = --tag=disable-shared
libvm_la_LIBADD = $(ZLIB_LIBS) -lm
endif
