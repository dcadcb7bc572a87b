/* What a fuzz target defines. The name is libFuzzer's, so that a target links with either that or
 * main.c. A target aborts when it finds a fault. */
#ifndef TESTS_VM_FUZZ_TARGET_H
#define TESTS_VM_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
