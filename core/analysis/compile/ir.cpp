#include "core/analysis/compile/ir.hpp"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

#include "core/base/text.hpp"

namespace wgx::ir {
namespace {

template <class T, class Next>
std::vector<T> chain(T first, Next next) {
    std::vector<T> all;
    for (T each = first; each != nullptr; each = next(each)) all.push_back(each);
    return all;
}

/// The leaves of the tree that `parts` unfolds. A value that is among its own parts is a leaf there.
template <class Parts>
std::vector<Value> flattened(Value root, Parts parts) {
    constexpr std::size_t most_leaves = 32;
    std::vector<Value> leaves;
    for (std::vector open{root}; !open.empty();) {
        const Value value = without_casts(open.back());
        open.pop_back();
        const std::vector<Value> inner =
            leaves.size() + open.size() < most_leaves ? parts(value) : std::vector<Value>{};
        if (inner.empty()) leaves.push_back(value);
        for (auto part = inner.rbegin(); part != inner.rend(); ++part)
            (*part == value ? leaves : open).push_back(*part);
    }
    return leaves;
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

bool is_atomic_builtin(const std::string& name) {
    return name.starts_with("atomic_") || name.starts_with("atom_");
}

bool tests_equality(Value value) {
    return opcode(value) == LLVMICmp &&
           (LLVMGetICmpPredicate(value) == LLVMIntEQ || LLVMGetICmpPredicate(value) == LLVMIntNE);
}

bool is_private_or_local(Value pointer) {
    const unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    return space == private_space || space == local_space;
}

Value without_casts(Value value) {
    while (opcode(value) == LLVMSExt || opcode(value) == LLVMZExt || opcode(value) == LLVMTrunc)
        value = LLVMGetOperand(value, 0);
    return value;
}

std::vector<Value> terms(Value value) {
    return flattened(value, [](Value each) -> std::vector<Value> {
        if (opcode(each) == LLVMAdd || opcode(each) == LLVMSub) return operands(each);
        return callee(each) == "mad24" ? std::vector{each, LLVMGetOperand(each, 2)} : std::vector<Value>{};
    });
}

std::vector<Value> factors(Value value) {
    return flattened(value, [&](Value each) -> std::vector<Value> {
        const bool multiplies =
            opcode(each) == LLVMMul || callee(each) == "mul24" || (each == value && callee(each) == "mad24");
        return multiplies ? std::vector{LLVMGetOperand(each, 0), LLVMGetOperand(each, 1)} : std::vector<Value>{};
    });
}

bool is_vector(Value value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

std::optional<Component> extracted_by(Value value) {
    if (opcode(value) != LLVMExtractElement || LLVMIsAConstantInt(LLVMGetOperand(value, 1)) == nullptr)
        return std::nullopt;
    return Component{LLVMGetOperand(value, 0), LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1))};
}

Component origin_of(Component component) {
    for (auto& [value, index] = component; is_vector(value) && index < LLVMGetVectorSize(LLVMTypeOf(value));) {
        const auto place = static_cast<unsigned>(index);
        if (LLVMIsAInsertElementInst(value) != nullptr && LLVMIsAConstantInt(LLVMGetOperand(value, 2)) != nullptr) {
            value = LLVMGetOperand(value, LLVMConstIntGetZExtValue(LLVMGetOperand(value, 2)) == index ? 1 : 0);
        } else if (LLVMIsAShuffleVectorInst(value) != nullptr && LLVMGetMaskValue(value, place) >= 0) {
            const auto from = static_cast<unsigned>(LLVMGetMaskValue(value, place));
            const unsigned width = LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(value, 0)));
            component = {LLVMGetOperand(value, from / width), from % width};
        } else if (LLVMIsAConstantDataVector(value) != nullptr) {
            value = LLVMGetAggregateElement(value, place);
        } else {
            break;
        }
    }
    return component;
}

Displacement displacement_of(Value gep, LLVMTargetDataRef layout) {
    Displacement moved;
    Type type = LLVMGetGEPSourceElementType(gep);
    const std::vector<Value> indices = operands(gep);
    for (std::size_t i = 1; i < indices.size(); ++i) {
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            const auto member = static_cast<unsigned>(LLVMConstIntGetZExtValue(indices[i]));
            moved.constant += LLVMOffsetOfElement(layout, type, member);
            type = LLVMStructGetTypeAtIndex(type, member);
            continue;
        }
        if (i > 1) type = LLVMGetElementType(type);
        const u64 bytes = LLVMABISizeOfType(layout, type);
        if (LLVMIsAConstantInt(indices[i]) != nullptr) {
            moved.constant += static_cast<u64>(LLVMConstIntGetSExtValue(indices[i])) * bytes;
        } else {
            moved.indices.emplace_back(indices[i], bytes);
        }
    }
    return moved;
}

LLVMTargetDataRef layout_around(Value instruction) {
    return LLVMGetModuleDataLayout(LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction))));
}

std::pair<i64, bool> constant_offset(Value pointer) {
    u64 offset = 0;
    bool is_all = true;
    for (; LLVMIsAGetElementPtrInst(pointer) != nullptr; pointer = LLVMGetOperand(pointer, 0)) {
        const Displacement moved = displacement_of(pointer, layout_around(pointer));
        offset += moved.constant;
        is_all = is_all && moved.indices.empty();
    }
    return {offset, is_all && LLVMIsAArgument(pointer) != nullptr};
}

Place place(Value value) {
    unsigned length = 0;
    const char* const file = LLVMGetDebugLocFilename(value, &length);
    Place found{length == 0 ? std::string() : std::string(file, length), static_cast<int>(LLVMGetDebugLocLine(value))};
    if (LLVMIsAInstruction(value) != nullptr) found.column = static_cast<int>(LLVMGetDebugLocColumn(value));
    return found;
}

}  // namespace wgx::ir
