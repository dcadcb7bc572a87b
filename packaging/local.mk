librt_timing_la_LDFLAGS = -version-info 0:0:0 -no-undefined $(RT_LINK_FLAGS)
EXTRA_librt_timing_la_DEPENDENCIES = packaging/rt-timing.map

aclocaldir = $(datadir)/aclocal
dist_aclocal_DATA = packaging/rt-timing.m4

cmakedir = $(libdir)/cmake/rt-timing
cmake_DATA = packaging/rt-timing-config.cmake packaging/rt-timing-config-version.cmake
CLEANFILES += $(cmake_DATA)

packaging/%.cmake: $(srcdir)/packaging/%.cmake.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|[@]libdir[@]|$(libdir)|' \
		-e 's|[@]includedir[@]|$(includedir)|' -e 's|[@]VERSION[@]|$(VERSION)|' \
		-e 's|[@]RT_LIBS[@]|$(RT_LIBS)|' $< >$@

two-file:
	$(AM_V_GEN)$(SHELL) $(srcdir)/packaging/two-file.sh two-file
clean-two-file:
	rm -rf two-file
CLEAN_HOOKS += clean-two-file

abi-baseline: librt-timing.la
	$(PYTHON) $(srcdir)/packaging/abi.py $(srcdir)/src/vmcore/rt-timing.h .libs/librt-timing.so \
		--record $(srcdir)/packaging/abi.txt

# The library's own tests. An emulator, named in LOG_COMPILER, can run only the Check programs:
# leave the others out with LIBRARY_TESTS_LESS=%.py.
LIBRARY_PART = tests/vmcore
LIBRARY_TESTS = $(filter-out $(LIBRARY_TESTS_LESS),$(filter $(LIBRARY_PART)/%,$(TESTS)))
check-library: librt-timing.la $(filter rt-timing-tracy.la,$(pkglib_LTLIBRARIES)) \
		$(filter $(LIBRARY_PART)/%,$(check_PROGRAMS) $(check_LTLIBRARIES))
	@$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='$(LIBRARY_TESTS)' check_PROGRAMS= \
		check_LTLIBRARIES= check_DATA=

.PHONY: two-file abi-baseline check-library

EXTRA_DIST += packaging/rt-timing.map packaging/library.mk packaging/two-file.sh \
	packaging/two-file.awk packaging/two-file-head.h packaging/abi.py packaging/abi.txt \
	packaging/rt-timing-config.cmake.in packaging/rt-timing-config-version.cmake.in

# automake leaves a manual page out of the tarball when its part is not configured.
EXTRA_DIST += src/tools/rt-timing.1
