// A small compiler for arithmetic on one argument, x. It knows nothing of timing.
#ifndef EXAMPLE_PASSES_H
#define EXAMPLE_PASSES_H

#include <cstdint>
#include <string>
#include <vector>

// A value is named by its instruction's position. The last one is the function's result.
struct Instruction {
    char operation; // '+', '-', '*', 'x' for the argument or '#' for a constant
    uint32_t constant;
    size_t left, right;
};

struct Function {
    std::string name;
    std::string source; // in postfix, such as "x 2 3 + *"
    std::vector<Instruction> code;
    std::string assembly;
};

void parse(Function &function); // throws std::runtime_error
void fold_constants(Function &function);
void share_values(Function &function);
void remove_dead_code(Function &function);
void emit(Function &function);

#endif
