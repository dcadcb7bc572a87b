PROGRAM_TESTS = \
	tests/vm/programs/test_api.py \
	tests/vm/programs/test_generated.py \
	tests/vm/programs/test_programs.py

EXTRA_DIST += $(PROGRAM_TESTS) checkstyle.xml examples/java tests/vm/programs/java \
	tests/vm/programs/both_vms.py tests/vm/programs/generate.py

if BUILD_VM
TESTS += $(PROGRAM_TESTS)
endif
