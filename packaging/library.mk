# The library alone, from a bare checkout, with no autotools:
#     make -f packaging/library.mk install PREFIX=$HOME/.local
top := $(dir $(lastword $(MAKEFILE_LIST)))..
version := $(shell sed -n 's/^AC_INIT.[^,]*, *.\([0-9.]*\).*/\1/p' $(top)/configure.ac)

ifneq ($(filter apple darwin% macos%,$(subst -, ,$(shell $(CC) -dumpmachine))),)
soname := librt-timing.0.dylib
link_name := librt-timing.dylib
link_flags = -dynamiclib -install_name '$(PREFIX)/lib/$(soname)' \
	-compatibility_version 1 -current_version 1.0
else
soname := librt-timing.so.0
link_name := librt-timing.so
link_flags = -shared -Wl,-soname,$(soname) -Wl,-z,nodelete \
	-Wl,--version-script=$(top)/packaging/rt-timing.map
endif

BUILD ?= build/library
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

all: $(BUILD)/librt-timing.a $(BUILD)/$(soname)

$(BUILD)/rt-timing.c: $(wildcard $(addprefix $(top)/src/vmcore/,*.[ch] */*.[ch] report/page/*)) \
		$(wildcard $(top)/packaging/two-file*)
	sh $(top)/packaging/two-file.sh $(BUILD)

$(BUILD)/rt-timing.o: $(BUILD)/rt-timing.c
	$(CC) -std=c11 -pthread -fPIC $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/librt-timing.a: $(BUILD)/rt-timing.o
	$(AR) rcs $@ $<

# Linked each time, since a Darwin library holds the prefix that it is for.
$(BUILD)/$(soname): $(BUILD)/rt-timing.o always
	$(CC) $(link_flags) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $< $(LDLIBS)

install: all
	mkdir -p '$(DESTDIR)$(PREFIX)/include' '$(DESTDIR)$(PREFIX)/lib/pkgconfig'
	install -m 644 $(BUILD)/rt-timing.h $(top)/src/vmcore/rt-timing-cacao.hpp \
		'$(DESTDIR)$(PREFIX)/include'
	install -m 644 $(BUILD)/librt-timing.a $(BUILD)/$(soname) '$(DESTDIR)$(PREFIX)/lib'
	ln -sf $(soname) '$(DESTDIR)$(PREFIX)/lib/$(link_name)'
	sed -e 's|@\(exec_\)*prefix@|$(PREFIX)|' -e 's|@libdir@|$${prefix}/lib|' \
		-e 's|@includedir@|$${prefix}/include|' -e 's|@PACKAGE_VERSION@|$(version)|' \
		-e 's| *@RT_LIBS@| $(LDLIBS)|' $(top)/src/vmcore/rt-timing.pc.in \
		>'$(DESTDIR)$(PREFIX)/lib/pkgconfig/rt-timing.pc'

.PHONY: all install always
.DELETE_ON_ERROR:
