#ifndef TESTS_VM_JIT_CASES_H
#define TESTS_VM_JIT_CASES_H

#include "suite.h"

void add_assembler_tests(TCase *group);
void add_phase_tests(TCase *group);

#endif
