#pragma once

#include <llvm-c/Target.h>

#include "core/analysis/lower/emitter.hpp"

namespace wgx {

/// Of a scalar type, or of a vector's components.
int scalar_bits(ir::Type type);
bool is_real_type(ir::Type type);

/// Gives each of a function's values its slots, and its variables their regions.
class Values {
public:
    Values(ir::Value function, Code& code, Emitter& emitter);

    /// Emits a constant expression's steps at each use, since no block is sure to have run before.
    Slots of(ir::Value value);
    void define(ir::Value value, Slots slots) { known_[value] = std::move(slots); }

    /// Every scalar in a type, in order. An integer wider than 64 bits is several.
    std::vector<Part> parts(ir::Type type) const;
    i64 size_of_type(ir::Type type) const { return static_cast<i64>(LLVMABISizeOfType(layout_, type)); }
    i64 member_offset(ir::Type type, unsigned index) const {
        return static_cast<i64>(LLVMOffsetOfElement(layout_, type, index));
    }

    /// Gives the pointer to a new private variable.
    Slot add_private(const std::string& name, ir::Type type, std::optional<std::size_t> argument = {});

    /// How to work out a constant expression.
    std::function<Slots(ir::Value)> evaluate;

private:
    void add_parts(ir::Type type, i64 offset, std::vector<Part>& parts) const;
    void add_constant_bits(ir::Value constant, std::vector<u64>& bits);
    u64 add_variable(Variable variable, ir::Type type);
    u64 global_pointer(ir::Value global);

    Code& code_;
    Emitter& emitter_;
    LLVMTargetDataRef layout_;
    std::map<ir::Value, Slots> known_;
    std::map<ir::Value, u64> globals_;
};

}  // namespace wgx
