include tests/vm/jit/local.mk
include tests/vm/verify/local.mk
include tests/vm/programs/local.mk

EXTRA_DIST += \
	tests/vm/test_layers.py \
	tests/vm/runtime/java \
	tests/vm/runtime/accounts.py \
	tests/vm/runtime/test_accounts.py \
	tests/vm/runtime/test_allocation.py \
	tests/vm/runtime/test_launcher.py \
	tests/vm/runtime/test_linkage.py \
	tests/vm/runtime/test_programs.py \
	tests/vm/runtime/test_reports.py \
	tests/vm/runtime/vmtest.py

if BUILD_VM
check_PROGRAMS += tests/vm/runtime/runtime-test
tests_vm_runtime_runtime_test_SOURCES = $(SUITE_MAIN) \
	tests/vm/runtime/fixture.c \
	tests/vm/runtime/fixture.h \
	tests/vm/runtime/heap-test.c \
	tests/vm/runtime/linker-test.c \
	tests/vm/runtime/options-test.c \
	tests/vm/runtime/parser-test.c
tests_vm_runtime_runtime_test_CPPFLAGS = $(VM_CPPFLAGS) $(SUITE_CPPFLAGS)
tests_vm_runtime_runtime_test_CFLAGS = $(VM_CFLAGS)
tests_vm_runtime_runtime_test_LDADD = $(VM_LIBS) $(CHECK_LIBS)

TESTS += \
	tests/vm/test_layers.py \
	tests/vm/runtime/runtime-test \
	tests/vm/runtime/test_launcher.py \
	tests/vm/runtime/test_linkage.py \
	tests/vm/runtime/test_programs.py

if ENABLE_RT_TIMING
# It lies beside rtvm, so as to find the class library in the same way.
check_PROGRAMS += rtvm-delayed
rtvm_delayed_SOURCES = $(rtvm_SOURCES) tests/vm/runtime/delay.c
rtvm_delayed_CPPFLAGS = $(rtvm_CPPFLAGS)
rtvm_delayed_CFLAGS = $(rtvm_CFLAGS)
rtvm_delayed_LDFLAGS = $(rtvm_LDFLAGS) -Wl,--wrap=rt_timing_scope_begin_,--wrap=rt_timing_next
rtvm_delayed_LDADD = $(rtvm_LDADD)

TESTS += tests/vm/runtime/test_accounts.py tests/vm/runtime/test_allocation.py \
	tests/vm/runtime/test_reports.py

BENCHMARKS += bench-accounts
bench-accounts: all rtvm-delayed
	@$(AM_TESTS_ENVIRONMENT) $(PYTHON) $(srcdir)/tests/vm/runtime/accounts.py
endif
endif
