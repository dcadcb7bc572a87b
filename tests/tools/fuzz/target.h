/* The name is libFuzzer's, so a target links with either that or main.c. It aborts on a fault. */
#ifndef TESTS_TOOLS_FUZZ_TARGET_H
#define TESTS_TOOLS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
