#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "core/base/checked.hpp"

/// Small conveniences over LLVM's C API.
namespace wgx::ir {

using Value = LLVMValueRef;
using Block = LLVMBasicBlockRef;
using Type = LLVMTypeRef;

template <auto dispose>
struct Disposer {
    void operator()(auto* pointer) const { dispose(pointer); }
};

using OwnedModule = std::unique_ptr<LLVMOpaqueModule, Disposer<LLVMDisposeModule>>;

/// SPIR's address spaces.
inline constexpr unsigned private_space = 0, global_space = 1, constant_space = 2, local_space = 3;

std::vector<Value> functions(LLVMModuleRef module);
std::vector<Value> parameters(Value function);
std::vector<Block> blocks(Value function);
std::vector<Value> instructions(Block block);
std::vector<Value> instructions(Value function);
std::vector<Block> successors(Block block);
std::vector<Value> users(Value value);
/// For a call, its arguments without the callee.
std::vector<Value> operands(Value value);

std::string name(Value value);
/// Of a global, as the source has it.
std::string variable_name(Value global);
/// What an array of any depth is made of.
Type innermost_element(Type type);
std::string text(Value value);
bool is_kernel(Value function);
unsigned attribute_kind(std::string_view name);

/// The opcode of an instruction or a constant expression, and 0 for any other value.
LLVMOpcode opcode(Value value);

/// The function that an instruction calls as the source names it ("vload4", "llvm.memcpy"), or empty.
std::string callee(Value instruction);

bool is_atomic_builtin(const std::string& name);
bool tests_equality(Value value);
bool is_private_or_local(Value pointer);

/// Looks through changes of an integer's width.
Value without_casts(Value value);
/// What an integer is the sum or difference of, or the product of. Any other value is its own only term or factor.
std::vector<Value> terms(Value value);
std::vector<Value> factors(Value value);

/// One component of a vector, or the whole of a scalar.
struct Component {
    Value value = nullptr;
    u64 index = 0;
};
bool is_vector(Value value);
/// What an instruction takes out of a vector, if it always takes the same.
std::optional<Component> extracted_by(Value value);
/// Looks through the building and shuffling of vectors, to a scalar or to a vector that was computed or loaded.
Component origin_of(Component component);

/// How far one address computation moves its pointer: a constant, and indices that are each times so many bytes.
struct Displacement {
    u64 constant = 0;
    std::vector<std::pair<Value, i64>> indices;
};
Displacement displacement_of(Value gep, LLVMTargetDataRef layout);
LLVMTargetDataRef layout_around(Value instruction);

/// The constant part of a pointer's distance from where it started; and whether that is all of it.
std::pair<i64, bool> constant_offset(Value pointer);

struct Place {
    std::string file;
    int line = 0;
    int column = 0;

    auto operator<=>(const Place&) const = default;
};

/// Of an instruction or a function. Its line is 0 if it has none.
Place place(Value value);

}  // namespace wgx::ir
