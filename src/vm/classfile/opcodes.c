#include "classfile/opcodes.h"

#define NAME(constant, mnemonic, length) #mnemonic,
#define LENGTH(constant, mnemonic, length) length,

const char *const opcode_names[OPCODE_COUNT] = {OPCODES(NAME)};
const uint8_t opcode_lengths[OPCODE_COUNT] = {OPCODES(LENGTH)};
