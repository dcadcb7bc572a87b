JIT_TESTS = tests/vm/jit/test_bytecode.py tests/vm/jit/test_semantics.py

EXTRA_DIST += $(JIT_TESTS) \
	tests/vm/jit/Calls.java \
	tests/vm/jit/Checks.java \
	tests/vm/jit/Linking.java \
	tests/vm/jit/NullMessages.java \
	tests/vm/jit/Unwinding.java \
	tests/vm/jit/comparison.py \
	tests/vm/jit/random_code.py

if BUILD_VM
TESTS += tests/vm/jit/check-jit $(JIT_TESTS)
check_PROGRAMS += tests/vm/jit/check-jit

tests_vm_jit_check_jit_SOURCES = $(SUITE_MAIN) \
	tests/vm/jit/assembler.c \
	tests/vm/jit/cases.h \
	tests/vm/jit/phases.c \
	tests/vm/jit/suite.c
tests_vm_jit_check_jit_CPPFLAGS = $(SUITE_CPPFLAGS) $(VM_CPPFLAGS)
tests_vm_jit_check_jit_LDADD = libvm.la librt-timing.la $(CHECK_LIBS)
tests_vm_jit_check_jit_LDFLAGS = -static
endif
