#pragma once

#include "core/analysis/lower/values.hpp"

namespace wgx {

/// A call to an OpenCL builtin or an LLVM intrinsic, being lowered.
struct Call {
    ir::Value instruction;
    std::string name;
    std::vector<Slots> arguments;
    /// Whether the first argument, or what it points to, is a signed integer. Only the mangled name says.
    bool is_signed;
    Values& values;
    Emitter& out;

    ir::Type type(unsigned argument) const { return LLVMTypeOf(LLVMGetOperand(instruction, argument)); }
    ir::Type result_type() const { return LLVMTypeOf(instruction); }
    int bits(unsigned argument = 0) const { return scalar_bits(type(argument)); }
    int result_bits() const { return scalar_bits(result_type()); }
    std::size_t result_count() const { return values.parts(result_type()).size(); }
    bool takes_reals() const { return !arguments.empty() && is_real_type(type(0)); }
    IntegerType integer_type() const { return {bits(), is_signed}; }

    /// A scalar argument stands for every component.
    Slot at(std::size_t argument, std::size_t component = 0) const {
        return arguments.at(argument).at(component % arguments[argument].size());
    }

    /// The result whose components `make(component)` gives.
    Slots each(const std::function<Slot(std::size_t)>& make) const;
};

/// Throws Unsupported, with the function's name.
Slots lower_call(ir::Value instruction, Values& values, Emitter& out);

// Each family gives nothing for a name that is not its own.
std::optional<Slots> lower_work_item_builtin(const Call& call);
std::optional<Slots> lower_group_builtin(const Call& call);
std::optional<Slots> lower_math_builtin(const Call& call);
std::optional<Slots> lower_integer_builtin(const Call& call);
std::optional<Slots> lower_vector_builtin(const Call& call);
std::optional<Slots> lower_memory_builtin(const Call& call);
std::optional<Slots> lower_image_builtin(const Call& call);

/// `choices[index]`, lane by lane.
Slot emit_pick(Emitter& out, const Slots& choices, Slot index);

/// `value` as a float of `bits` bits, rounded as the "_rtz", "_rtp" or "_rtn" in a builtin's name says.
u64 rounded_bits(long double value, int bits, char mode);
char rounding_mode(const std::string& name);

}  // namespace wgx
