# The library alone, from a bare checkout, with no autotools:
#     make -f packaging/library.mk install PREFIX=$HOME/.local
top := $(dir $(lastword $(MAKEFILE_LIST)))..
version := $(shell sed -n 's/^AC_INIT.[^,]*, *.\([0-9.]*\).*/\1/p' $(top)/configure.ac)
soname := librt-timing.so.0

BUILD ?= build/library
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

all: $(BUILD)/librt-timing.a $(BUILD)/$(soname)

$(BUILD)/rt-timing.c: $(wildcard $(addprefix $(top)/src/vmcore/,*.[ch] */*.[ch] report/page/*))
	sh $(top)/packaging/two-file.sh $(BUILD)

$(BUILD)/rt-timing.o: $(BUILD)/rt-timing.c
	$(CC) -std=c11 -pthread -fPIC $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/librt-timing.a: $(BUILD)/rt-timing.o
	$(AR) rcs $@ $<

$(BUILD)/$(soname): $(BUILD)/rt-timing.o
	$(CC) -shared -pthread $(CFLAGS) $(LDFLAGS) -o $@ $< -Wl,-soname,$(soname) -Wl,-z,nodelete \
		-Wl,--version-script=$(top)/packaging/rt-timing.map

install: all
	mkdir -p '$(DESTDIR)$(PREFIX)/include' '$(DESTDIR)$(PREFIX)/lib/pkgconfig'
	install -m 644 $(BUILD)/rt-timing.h '$(DESTDIR)$(PREFIX)/include'
	install -m 644 $(BUILD)/librt-timing.a $(BUILD)/$(soname) '$(DESTDIR)$(PREFIX)/lib'
	ln -sf $(soname) '$(DESTDIR)$(PREFIX)/lib/librt-timing.so'
	sed -e 's|@\(exec_\)*prefix@|$(PREFIX)|' -e 's|@libdir@|$${prefix}/lib|' \
		-e 's|@includedir@|$${prefix}/include|' -e 's|@PACKAGE_VERSION@|$(version)|' \
		-e 's| *@RT_BACKEND_LIBS@||' $(top)/src/vmcore/rt-timing.pc.in \
		>'$(DESTDIR)$(PREFIX)/lib/pkgconfig/rt-timing.pc'

.PHONY: all install
.DELETE_ON_ERROR:
