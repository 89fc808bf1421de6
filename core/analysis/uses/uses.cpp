#include "core/analysis/uses/uses.hpp"

#include <algorithm>
#include <bit>

namespace wgx {
namespace {

/// The axis of `value`, if it is plainly a call to `query`.
std::optional<unsigned> queried_axis(ir::Value value, std::string_view query) {
    value = ir::without_casts(value);
    if (ir::callee(value) != query || LLVMIsAConstantInt(LLVMGetOperand(value, 0)) == nullptr) return std::nullopt;
    return static_cast<unsigned>(std::min<u64>(2, LLVMConstIntGetZExtValue(LLVMGetOperand(value, 0))));
}

/// Finds `get_group_id(axis) * CONSTANT + get_local_id(...)`, which is a global id only at one local size. Both terms
/// may also be multiplied by a pitch.
std::array<i64, 3> constant_group_sizes(const std::vector<ir::Value>& instructions) {
    std::array<i64, 3> sizes{};
    for (const ir::Value instruction : instructions) {
        std::vector<std::vector<ir::Value>> products;
        for (const ir::Value term : ir::terms(instruction)) products.push_back(ir::factors(term));
        const auto has_local_id = [&](std::size_t factor_count) {
            return std::ranges::any_of(products, [&](const auto& factors) {
                return factors.size() == factor_count && std::ranges::any_of(factors, [](ir::Value each) {
                           return queried_axis(each, "get_local_id").has_value();
                       });
            });
        };
        for (const std::vector<ir::Value>& factors : products) {
            const auto constant =
                std::ranges::find_if(factors, [](ir::Value each) { return LLVMIsAConstantInt(each) != nullptr; });
            if (constant == factors.end() || !has_local_id(factors.size() - 1)) continue;
            const i64 size = LLVMConstIntGetSExtValue(*constant);
            for (const ir::Value factor : factors)
                if (const auto axis = queried_axis(factor, "get_group_id"); axis && size > 1 && size <= 4096)
                    sizes[*axis] = sizes[*axis] == 0 ? size : std::min(size, sizes[*axis]);
        }
    }
    return sizes;
}

/// The axes along which a group's id is scaled by the local size, so that groups share out a range.
unsigned scaled_axes(const std::vector<ir::Value>& instructions, const Dependencies& dependencies) {
    unsigned axes = 0;
    for (const ir::Value instruction : instructions) {
        const std::vector<ir::Value> factors = ir::factors(instruction);
        for (std::size_t i = 0; i < factors.size(); ++i)
            for (std::size_t j = 0; j < factors.size(); ++j)
                if (i != j && dependencies.of(factors[j]).local_size != 0) axes |= dependencies.of(factors[i]).group_id;
    }
    return axes;
}

/// The operands whose values can change how long an instruction takes on a GPU, or what runs after it.
std::vector<ir::Value> steering_operands(ir::Value instruction) {
    for (const bool written : {true, false})
        if (auto address = address_operands(instruction, written); !address.empty()) return address;
    const LLVMOpcode opcode = ir::opcode(instruction);
    const std::string name = ir::callee(instruction);
    constexpr std::array steady_calls{"fma", "mad", "min", "max", "fmin", "fmax", "fabs", "clamp", "dot"};
    const bool is_steady_call = name.starts_with("llvm.") || std::ranges::count(steady_calls, name) > 0;
    const bool steers = opcode == LLVMBr || opcode == LLVMSwitch || (opcode >= LLVMUDiv && opcode <= LLVMFRem) ||
                        (opcode == LLVMCall && !is_steady_call);
    return steers ? ir::operands(instruction) : std::vector<ir::Value>{};
}

bool outputs_steer_work(const KernelCode& kernel, const std::vector<ir::Value>& instructions) {
    Sources::Set outputs;
    for (std::size_t i = 0; i < kernel.signature.arguments.size(); ++i) {
        if (i == outputs.size()) return true;
        outputs[i] = kernel.signature.arguments[i].written;
    }
    return std::ranges::any_of(instructions, [&](ir::Value instruction) {
        return std::ranges::any_of(steering_operands(instruction),
                                   [&](ir::Value each) { return (kernel.dependencies.of(each).data & outputs).any(); });
    });
}

}  // namespace

bool sees_groups(const KernelCode& kernel) {
    const Sources& all = kernel.dependencies.all();
    return (all.local_id | all.group_id | all.local_size | all.group_count) != 0 ||
           !kernel.signature.local_arrays.empty() ||
           std::ranges::count(kernel.signature.arguments, ArgumentKind::local, &Argument::kind) > 0 ||
           std::ranges::any_of(ir::instructions(kernel.function), [](ir::Value each) {
               const std::string name = ir::callee(each);
               return name == "barrier" || name.find("work_group") != std::string::npos ||
                      name.find("sub_group") != std::string::npos;
           });
}

KernelUses find_uses(KernelCode& kernel) {
    const Sources& all = kernel.dependencies.all();
    const std::vector<ir::Value> instructions = ir::instructions(kernel.function);
    KernelUses uses{.dimensions = std::max(1, static_cast<int>(std::bit_width(all.id_axes()))),
                    .sees_groups = sees_groups(kernel),
                    .outputs_steer_work = outputs_steer_work(kernel, instructions),
                    .buffers = find_buffer_uses(kernel)};
    for (const ir::Value instruction : instructions) {
        const std::string name = ir::callee(instruction);
        const bool is_range = name == "get_global_size" || name == "get_num_groups" || name == "get_global_linear_id";
        if (is_range && !uses.range_line && !ir::users(instruction).empty())
            uses.range_line = ir::place(instruction).line;
        if (ir::opcode(instruction) != LLVMICmp) continue;
        const Sources& tested = kernel.dependencies.of(instruction);
        if (tested.loops.any() && (tested.global_size | tested.group_count) != 0) uses.range_steers_loop = true;
    }

    const std::array<i64, 3> constants = constant_group_sizes(instructions);
    if (std::all_of(constants.begin(), constants.begin() + uses.dimensions, [](i64 size) { return size > 0; }))
        uses.written_for =
            Extent{uses.dimensions, {constants[0], std::max<i64>(1, constants[1]), std::max<i64>(1, constants[2])}};
    uses.task_axes = all.group_id & ~all.global_id & ~all.global_size & ~all.group_count &
                     ~scaled_axes(instructions, kernel.dependencies);
    for (unsigned axis = 0; axis < 3; ++axis)
        if (constants[axis] > 0) uses.task_axes &= ~(1U << axis);
    uses.one_group_axes = all.local_id & ~all.global_id & ~all.group_id;
    uses.scalars = find_scalar_uses(kernel, uses.task_axes);
    return uses;
}

}  // namespace wgx
