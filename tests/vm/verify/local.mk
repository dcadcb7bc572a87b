VERIFY_TESTS = \
	tests/vm/verify/test_archives.py \
	tests/vm/verify/test_benchmarks.py \
	tests/vm/verify/test_compile_all.py \
	tests/vm/verify/test_fuzz.py \
	tests/vm/verify/test_verifier.py

EXTRA_DIST += $(VERIFY_TESTS) \
	tests/vm/verify/ParallelLoad.java \
	tests/vm/verify/Verdicts.java \
	tests/vm/verify/assembler.py \
	tests/vm/verify/cases.py \
	tests/vm/verify/support.py
CLEANFILES += tests/vm/verify/fuzz-archive.input tests/vm/verify/fuzz-class.input

if BUILD_VM
TESTS += $(VERIFY_TESTS)
check_PROGRAMS += tests/vm/verify/fuzz-archive tests/vm/verify/fuzz-class

VM_FUZZ_MAIN = tests/vm/verify/fuzz/main.c tests/vm/verify/fuzz/target.h

tests_vm_verify_fuzz_archive_SOURCES = tests/vm/verify/fuzz/archive.c $(VM_FUZZ_MAIN)
tests_vm_verify_fuzz_archive_CPPFLAGS = $(VM_CPPFLAGS)
tests_vm_verify_fuzz_archive_LDADD = $(VM_LIBS)

tests_vm_verify_fuzz_class_SOURCES = tests/vm/verify/fuzz/class.c $(VM_FUZZ_MAIN)
tests_vm_verify_fuzz_class_CPPFLAGS = $(VM_CPPFLAGS)
tests_vm_verify_fuzz_class_LDADD = $(VM_LIBS)
tests_vm_verify_fuzz_class_LDFLAGS = -static
endif
