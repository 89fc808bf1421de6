#include "core/analysis/ir.hpp"

#include <llvm-c/DebugInfo.h>

#include "core/base/text.hpp"

namespace wgx::ir {
namespace {

template <class T, class Next>
std::vector<T> chain(T first, Next next) {
    std::vector<T> all;
    for (T each = first; each != nullptr; each = next(each)) all.push_back(each);
    return all;
}

}  // namespace

std::vector<Value> functions(LLVMModuleRef module) {
    return chain(LLVMGetFirstFunction(module), LLVMGetNextFunction);
}

std::vector<Value> parameters(Value function) {
    return chain(LLVMGetFirstParam(function), LLVMGetNextParam);
}

std::vector<Block> blocks(Value function) {
    return chain(LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock);
}

std::vector<Value> instructions(Block block) {
    return chain(LLVMGetFirstInstruction(block), LLVMGetNextInstruction);
}

std::vector<Value> instructions(Value function) {
    std::vector<Value> all;
    for (const Block block : blocks(function))
        for (const Value instruction : instructions(block)) all.push_back(instruction);
    return all;
}

std::vector<Block> successors(Block block) {
    const Value terminator = LLVMGetBasicBlockTerminator(block);
    std::vector<Block> all(LLVMGetNumSuccessors(terminator));
    for (unsigned i = 0; i < all.size(); ++i) all[i] = LLVMGetSuccessor(terminator, i);
    return all;
}

std::vector<Value> users(Value value) {
    std::vector<Value> all;
    for (LLVMUseRef use : chain(LLVMGetFirstUse(value), LLVMGetNextUse)) all.push_back(LLVMGetUser(use));
    return all;
}

std::vector<Value> operands(Value value) {
    std::vector<Value> all(opcode(value) == LLVMCall ? LLVMGetNumArgOperands(value) : LLVMGetNumOperands(value));
    for (unsigned i = 0; i < all.size(); ++i) all[i] = LLVMGetOperand(value, i);
    return all;
}

std::string name(Value value) {
    std::size_t length = 0;
    const char* const characters = LLVMGetValueName2(value, &length);
    return {characters, length};
}

std::string variable_name(Value global) {
    // Clang names a kernel's own variable "kernel.name".
    return split(name(global), '.').back();
}

Type innermost_element(Type type) {
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind) type = LLVMGetElementType(type);
    return type;
}

std::string text(Value value) {
    const std::unique_ptr<char, Disposer<LLVMDisposeMessage>> printed(LLVMPrintValueToString(value));
    return trim(printed.get());
}

bool is_kernel(Value function) {
    return LLVMIsDeclaration(function) == 0 && LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv;
}

unsigned attribute_kind(std::string_view name) {
    return LLVMGetEnumAttributeKindForName(name.data(), name.size());
}

LLVMOpcode opcode(Value value) {
    if (LLVMIsAInstruction(value) != nullptr) return LLVMGetInstructionOpcode(value);
    return LLVMIsAConstantExpr(value) != nullptr ? LLVMGetConstOpcode(value) : LLVMOpcode{};
}

std::string callee(Value instruction) {
    if (opcode(instruction) != LLVMCall) return {};
    const Value called = LLVMGetCalledValue(instruction);
    if (LLVMIsAFunction(called) == nullptr) return "inline assembly";
    std::string symbol = name(called);
    if (symbol.starts_with("_Z")) {
        const auto start = symbol.find_first_not_of("0123456789", 2);
        return symbol.substr(start, parse_number<std::size_t>(symbol.substr(2, start - 2)).value_or(symbol.size()));
    }
    if (!symbol.starts_with("llvm.")) return symbol;
    // Drops the type suffixes, which are the parts with digits, as in llvm.fshl.v4i32.
    std::vector<std::string> parts = split(symbol, '.');
    while (parts.size() > 2 && parts.back().find_first_of("0123456789") != std::string::npos) parts.pop_back();
    return join(parts, ".");
}

Place place(Value value) {
    unsigned length = 0;
    const char* const file = LLVMGetDebugLocFilename(value, &length);
    Place found{length == 0 ? std::string() : std::string(file, length), static_cast<int>(LLVMGetDebugLocLine(value))};
    if (LLVMIsAInstruction(value) != nullptr) found.column = static_cast<int>(LLVMGetDebugLocColumn(value));
    return found;
}

}  // namespace wgx::ir
