# The Java class library. rtvm looks for it here, relative to itself, and in CLASSLIB_INSTALL_DIR.
CLASSLIB_SOURCE_DIR = $(srcdir)/src/vm/classlib
CLASSLIB_BUILD_DIR = src/vm/classlib/classes
CLASSLIB_EXPANDED_DIR = src/vm/classlib/expanded
CLASSLIB_STAMP = src/vm/classlib/classes.stamp
CLASSLIB_INSTALL_DIR = $(pkgdatadir)/classes

# The library takes the place of java.base. Warnings that do not apply to the definer of that API
# are off, and concatenation is compiled inline so that start-up links no call site.
CLASSLIB_JAVACFLAGS = -source 17 -target 17 -encoding UTF-8 -XDstringConcat=inline -implicit:none \
	-Xlint:all,-options,-serial,-deprecation,-removal,-dep-ann,-cast,-varargs,-overloads,-overrides

EXTRA_DIST += src/vm/classlib/expand.awk src/vm/classlib/tools \
	src/vm/classlib/java src/vm/classlib/rtvm

if BUILD_VM
ALL_HOOKS += classlib
INSTALL_HOOKS += install-classlib
UNINSTALL_HOOKS += uninstall-classlib
CLEAN_HOOKS += clean-classlib

# There are too many sources to list, so this compares dates itself. A folder's date covers removals.
classlib:
	@test -f $(CLASSLIB_STAMP) && test -z "$$(find $(CLASSLIB_SOURCE_DIR)/java \
		$(CLASSLIB_SOURCE_DIR)/rtvm $(CLASSLIB_SOURCE_DIR)/expand.awk \
		$(CLASSLIB_SOURCE_DIR)/tools/UnicodeTables.java -newer $(CLASSLIB_STAMP))" \
		|| $(MAKE) $(AM_MAKEFLAGS) compile-classlib

# The generator has a folder of its own: from JDK 22, java would take the library for part of it.
compile-classlib: clean-classlib
	@$(MKDIR_P) $(CLASSLIB_BUILD_DIR)
	$(AM_V_at)$(AWK) -v out=$(CLASSLIB_EXPANDED_DIR) -f $(CLASSLIB_SOURCE_DIR)/expand.awk \
		$$(find $(CLASSLIB_SOURCE_DIR) -name '*.java.in')
	@$(MKDIR_P) $(CLASSLIB_EXPANDED_DIR)/java/util/regex
	$(AM_V_at)$(dir $(realpath $(JAVAC)))java -XX:TieredStopAtLevel=1 -XX:-StackTraceInThrowable \
		$(CLASSLIB_SOURCE_DIR)/tools/UnicodeTables.java \
		$(CLASSLIB_EXPANDED_DIR)/java/util/regex/UnicodeData.java
	$(AM_V_GEN)$(JAVAC) -J-XX:TieredStopAtLevel=1 $(CLASSLIB_JAVACFLAGS) $(JAVACFLAGS) \
		-d $(CLASSLIB_BUILD_DIR) \
		--patch-module java.base=$(CLASSLIB_EXPANDED_DIR):$(CLASSLIB_SOURCE_DIR) \
		$$(find $(CLASSLIB_SOURCE_DIR)/java $(CLASSLIB_SOURCE_DIR)/rtvm $(CLASSLIB_EXPANDED_DIR) \
			-name '*.java')
	@touch $(CLASSLIB_STAMP)

install-classlib: classlib uninstall-classlib
	cd $(CLASSLIB_BUILD_DIR) && for folder in $$(find . -name '*.class' | sed 's,/[^/]*$$,,' | sort -u); do \
		$(MKDIR_P) "$(DESTDIR)$(CLASSLIB_INSTALL_DIR)/$$folder" && \
		$(INSTALL_DATA) $$folder/*.class "$(DESTDIR)$(CLASSLIB_INSTALL_DIR)/$$folder" || exit; \
	done

uninstall-classlib:
	rm -rf "$(DESTDIR)$(CLASSLIB_INSTALL_DIR)"

clean-classlib:
	$(AM_V_at)rm -rf $(CLASSLIB_BUILD_DIR) $(CLASSLIB_EXPANDED_DIR) $(CLASSLIB_STAMP)
endif

.PHONY: compile-classlib
