#include "passes.h"

#include <map>
#include <sstream>
#include <stdexcept>
#include <tuple>

namespace
{

bool is_binary(const Instruction &instruction)
{
    return instruction.operation != 'x' && instruction.operation != '#';
}

Instruction read_token(const std::string &token)
{
    if (token.find_first_not_of("0123456789") == std::string::npos)
        return {'#', static_cast<uint32_t>(std::stoul(token)), 0, 0};
    if (token.size() > 1 || token.find_first_of("x+-*") != 0)
        throw std::runtime_error("unknown word " + token);
    return {token[0], 0, 0, 0};
}

size_t pop(std::vector<size_t> &operands)
{
    if (operands.empty())
        throw std::runtime_error("an operand is missing");
    size_t top = operands.back();
    operands.pop_back();
    return top;
}

uint32_t apply(char operation, uint32_t left, uint32_t right)
{
    return operation == '+' ? left + right : operation == '-' ? left - right : left * right;
}

Instruction renamed(Instruction instruction, const std::vector<size_t> &new_names)
{
    if (is_binary(instruction)) {
        instruction.left = new_names[instruction.left];
        instruction.right = new_names[instruction.right];
    }
    return instruction;
}

} // namespace

void parse(Function &function)
{
    std::istringstream tokens(function.source);
    std::vector<size_t> operands;
    for (std::string token; tokens >> token;) {
        Instruction instruction = read_token(token);
        if (is_binary(instruction)) {
            instruction.right = pop(operands);
            instruction.left = pop(operands);
        }
        operands.push_back(function.code.size());
        function.code.push_back(instruction);
    }
    if (operands.size() != 1)
        throw std::runtime_error("there must be one result");
}

void fold_constants(Function &function)
{
    for (Instruction &instruction : function.code) {
        const Instruction &left = function.code[instruction.left];
        const Instruction &right = function.code[instruction.right];
        if (is_binary(instruction) && left.operation == '#' && right.operation == '#')
            instruction = {'#', apply(instruction.operation, left.constant, right.constant), 0, 0};
    }
}

void share_values(Function &function)
{
    std::map<std::tuple<char, uint32_t, size_t, size_t>, size_t> known;
    std::vector<size_t> first_equal;
    for (Instruction &value : function.code) {
        value = renamed(value, first_equal);
        auto key = std::make_tuple(value.operation, value.constant, value.left, value.right);
        first_equal.push_back(known.emplace(key, first_equal.size()).first->second);
    }
}

void remove_dead_code(Function &function)
{
    std::vector<Instruction> &code = function.code;
    std::vector<bool> live(code.size());
    live.back() = true;
    for (size_t i = code.size(); i-- > 0;) {
        if (live[i] && is_binary(code[i]))
            live[code[i].left] = live[code[i].right] = true;
    }
    std::vector<size_t> new_names;
    size_t kept = 0;
    for (size_t i = 0; i < live.size(); i++) {
        new_names.push_back(kept);
        if (live[i])
            code[kept++] = renamed(code[i], new_names);
    }
    code.resize(kept);
}

void emit(Function &function)
{
    std::ostringstream text;
    size_t name = 0;
    for (const Instruction &value : function.code) {
        text << 'v' << name++ << " = ";
        if (is_binary(value))
            text << 'v' << value.left << ' ' << value.operation << " v" << value.right << '\n';
        else
            text << (value.operation == 'x' ? "x" : std::to_string(value.constant)) << '\n';
    }
    function.assembly = text.str();
}
