#include "core/analysis/uses/growth.hpp"

#include <algorithm>
#include <cmath>

namespace wgx {
namespace {

/// Larger constants scramble or pack a number, and scale nothing.
constexpr double largest_factor = 65536;
constexpr int deepest_nesting = 6;

Growth by_constant(double number) {
    return {number >= 1 && number <= largest_factor ? number : 1};
}

/// 0 for what is not constant.
double constant_in(ir::Component component) {
    const ir::Value value = ir::origin_of(component).value;
    return LLVMIsAConstantInt(value) != nullptr ? static_cast<double>(LLVMConstIntGetSExtValue(value)) : 0;
}

/// A counter that goes up by a constant.
struct Walk {
    ir::Value start = nullptr;
    double step = 0;
};

std::optional<Walk> walk_of(ir::Value counter, const Dependencies& dependencies) {
    if (!dependencies.is_loop_counter(counter) || LLVMCountIncoming(counter) != 2) return std::nullopt;
    for (const unsigned way : {0U, 1U}) {
        const ir::Value next = ir::without_casts(LLVMGetIncomingValue(counter, way));
        if (ir::opcode(next) != LLVMAdd || ir::without_casts(LLVMGetOperand(next, 0)) != counter) continue;
        if (const double step = constant_in({LLVMGetOperand(next, 1)}); step > 0)
            return Walk{LLVMGetIncomingValue(counter, 1 - way), step};
    }
    return std::nullopt;
}

}  // namespace

Growth operator*(Growth a, const Growth& b) {
    a.constant *= b.constant;
    for (const Factor& factor : b.factors) {
        const auto inverse = std::ranges::find_if(a.factors, [&](const Factor& each) {
            return each.scalar == factor.scalar && each.is_exponent == factor.is_exponent &&
                   each.divides != factor.divides;
        });
        if (inverse == a.factors.end()) {
            a.factors.push_back(factor);
        } else {
            a.factors.erase(inverse);
        }
    }
    return a;
}

Growth operator/(Growth a, Growth b) {
    b.constant = 1 / b.constant;
    for (Factor& factor : b.factors) factor.divides = !factor.divides;
    return std::move(a) * b;
}

i64 added_constants(ir::Value sum) {
    i64 total = 0;
    // Along the first operands, which is where the compiler keeps the rest of a sum.
    for (sum = ir::without_casts(sum); ir::opcode(sum) == LLVMAdd || ir::opcode(sum) == LLVMSub;) {
        const bool adds = ir::opcode(sum) == LLVMAdd;
        const unsigned rest = adds && LLVMIsAConstant(LLVMGetOperand(sum, 0)) != nullptr ? 1 : 0;
        const double constant = constant_in({LLVMGetOperand(sum, 1 - rest)});
        if (std::abs(constant) <= largest_factor) total += static_cast<i64>(adds ? constant : -constant);
        sum = ir::without_casts(LLVMGetOperand(sum, rest));
    }
    return total;
}

Growth GrowthReader::with_ids(const std::vector<ir::Value>& terms) const {
    return std::ranges::any_of(terms, [&](ir::Value each) { return counts_items(each); }) ? of_sum(terms, 0, 0)
                                                                                          : Growth{};
}

Growth GrowthReader::with_scalars(ir::Value term) const {
    // The row of `(2 * y + 1) * width` is a factor too, but its constants are not the scalar's.
    Growth growth;
    for (const ir::Value factor : ir::factors(term))
        if (is_plain(factor) || LLVMIsAConstant(factor) != nullptr) growth = growth * of_multiplier({factor}, 0);
    return growth;
}

bool GrowthReader::walks_own_share(ir::Value counter) const {
    const std::optional<Walk> walk = walk_of(counter, dependencies_);
    if (!walk) return false;
    const Growth share = with_ids(ir::terms(walk->start));
    return walk->step < share.constant || !share.factors.empty();
}

/// Of the one term with ids. With several, as in `y * 64 + x`, the factors belong to different axes. With none, of
/// the first term with scalars. Where the terms are vectors, `index` says which component counts.
Growth GrowthReader::of_sum(const std::vector<ir::Value>& terms, u64 index, int depth) const {
    const auto has_ids = [&](ir::Value each) { return counts_items(each); };
    const auto with_ids = std::ranges::count_if(terms, has_ids);
    const auto term = with_ids > 0 ? std::ranges::find_if(terms, has_ids)
                                   : std::ranges::find_if(terms, [&](ir::Value each) { return is_plain(each); });
    if (depth > deepest_nesting || with_ids > 1 || term == terms.end()) return {};
    Growth growth = of_term({*term, index}, depth);
    growth.constant = std::clamp(growth.constant, 1 / largest_factor, largest_factor);
    return growth;
}

/// In `64 * group + local`, the constant is the local size.
bool GrowthReader::counts_items(ir::Value value) const {
    const Sources& sources = dependencies_.of(value);
    return sources.global_id != 0 || (sources.group_id != 0 && (sources.local_size | sources.local_id) != 0) ||
           (sources.group_id & task_axes_) != 0;
}

Growth GrowthReader::of_factor(ir::Component factor, int depth) const {
    const ir::Value origin = ir::origin_of(factor).value;
    if (LLVMIsAConstant(origin) != nullptr) return by_constant(constant_in(factor));
    // In `(TILE - 2 * radius) * group`, the scalar only trims a size.
    if (ir::opcode(ir::without_casts(origin)) == LLVMSub && !counts_items(origin) && !is_plain(ir::terms(origin).at(0)))
        return {};
    return of_sum(ir::terms(factor.value), factor.index, depth + 1);
}

/// What is added to a scalar counts where the sum multiplies or divides. In a dividend, it only rounds.
Growth GrowthReader::of_multiplier(ir::Component factor, int depth) const {
    Growth growth = of_factor(factor, depth);
    if (is_plain(factor.value) && growth.constant == 1 && growth.factors.size() == 1 && !growth.factors[0].is_exponent)
        growth.factors[0].addend = std::max<i64>(0, added_constants(factor.value));
    return growth;
}

Growth GrowthReader::of_term(ir::Component term, int depth) const {
    const ir::Value value = term.value;
    const auto operand = [&](unsigned place) { return ir::Component{LLVMGetOperand(value, place), term.index}; };
    if (const auto origin = ir::origin_of(ir::extracted_by(value).value_or(term));
        origin.value != value && (ir::opcode(origin.value) != LLVMLoad && LLVMIsAArgument(origin.value) == nullptr))
        return of_factor(origin, depth);
    if (const auto walk = walk_of(value, dependencies_)) return of_factor({walk->start}, depth);
    switch (ir::opcode(value)) {
        case LLVMShl: return of_factor(operand(0), depth) * power_of_two(operand(1));
        case LLVMLShr:
        case LLVMAShr: return of_factor(operand(0), depth) / power_of_two(operand(1));
        case LLVMSDiv:
        case LLVMUDiv: return of_quotient(operand(0), operand(1), depth);
        default: break;
    }
    const std::vector<ir::Value> factors = ir::factors(value);
    if (factors.size() == 1) return by_scalar(value, false);
    Growth growth;
    for (const ir::Value factor : factors) growth = growth * of_multiplier({factor, term.index}, depth);
    return growth;
}

Growth GrowthReader::of_quotient(ir::Component dividend, ir::Component divisor, int depth) const {
    if (counts_items(divisor.value)) return of_factor(dividend, depth);
    // In `(step - 1 + n) / step`, the first term only rounds up.
    std::vector<ir::Value> terms = ir::terms(dividend.value);
    std::ranges::stable_partition(terms, [&](ir::Value term) {
        return dependencies_.of(term).scalars != dependencies_.of(divisor.value).scalars;
    });
    return of_sum(terms, dividend.index, depth + 1) / of_multiplier(divisor, depth);
}

/// What is made of one scalar in some other way, such as `n & ~3`, is taken to be about as large.
Growth GrowthReader::by_scalar(ir::Value value, bool is_exponent) const {
    const std::vector<std::size_t> scalars = members_of(dependencies_.of(value).scalars);
    if (!is_plain(value) || scalars.size() != 1) return {};
    return {1, {{static_cast<i64>(scalars[0]), false, is_exponent}}};
}

Growth GrowthReader::power_of_two(ir::Component exponent) const {
    return by_constant(std::exp2(constant_in(exponent))) * by_scalar(ir::origin_of(exponent).value, true);
}

}  // namespace wgx
