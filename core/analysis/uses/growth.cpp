#include "core/analysis/uses/growth.hpp"

#include <algorithm>
#include <cmath>

namespace wgx {
namespace {

/// Larger constants scramble or pack a number, and scale nothing.
constexpr double largest_factor = 65536;
constexpr int deepest_nesting = 6;

double as_factor(double number) {
    return number >= 1 && number <= largest_factor ? number : 1;
}

/// 0 for what is not constant.
double constant_in(ir::Component component) {
    const ir::Value value = ir::origin_of(component).value;
    return LLVMIsAConstantInt(value) != nullptr ? static_cast<double>(LLVMConstIntGetSExtValue(value)) : 0;
}

/// Of the one term that `follows`. With several, as in `y * 64 + x`, the constants belong to different axes.
/// Where the terms are vectors, `index` says which component counts.
template <class Follows>
double growth_of(const std::vector<ir::Value>& terms, u64 index, Follows follows, int depth) {
    if (depth > deepest_nesting || std::ranges::count_if(terms, follows) != 1) return 1;
    const auto within = [&](ir::Component part) {
        return growth_of(ir::terms(part.value), part.index, follows, depth + 1);
    };
    const ir::Value term = *std::ranges::find_if(terms, follows);
    if (const auto origin = ir::origin_of(ir::extracted_by(term).value_or(ir::Component{term, index}));
        origin.value != term)
        return within(origin);
    const LLVMOpcode opcode = ir::opcode(term);
    const bool shifts = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
    if (shifts || opcode == LLVMSDiv || opcode == LLVMUDiv) {
        const double constant = constant_in({LLVMGetOperand(term, 1), index});
        const double factor = as_factor(shifts ? std::exp2(constant) : constant);
        return within({LLVMGetOperand(term, 0), index}) * (opcode == LLVMShl ? factor : 1 / factor);
    }
    double growth = 1;
    if (const std::vector<ir::Value> factors = ir::factors(term); factors.size() > 1)
        for (const ir::Value factor : factors)
            growth *= as_factor(constant_in({factor, index})) * within({factor, index});
    return std::clamp(growth, 1 / largest_factor, largest_factor);
}

}  // namespace

double growth_with_ids(const std::vector<ir::Value>& terms, const Dependencies& dependencies) {
    // In `64 * group + local`, the constant is the local size.
    const auto counts_items = [&](ir::Value value) {
        const Sources& sources = dependencies.of(value);
        return sources.global_id != 0 || (sources.group_id != 0 && (sources.local_size | sources.local_id) != 0);
    };
    return growth_of(terms, 0, counts_items, 0);
}

double growth_with_scalars(ir::Value term, const Dependencies& dependencies) {
    // The row of `(2 * y + 1) * width` is a factor too, but its constants are not the scalar's.
    double growth = 1;
    const auto is_plain = [&](ir::Value value) { return dependencies.of(value).is_plain(); };
    for (const ir::Value factor : ir::factors(term))
        growth *=
            as_factor(constant_in({factor})) * (is_plain(factor) ? growth_of(ir::terms(factor), 0, is_plain, 0) : 1);
    return growth;
}

}  // namespace wgx
