#include <bit>

#include "core/analysis/uses/comparisons.hpp"
#include "core/analysis/uses/growth.hpp"
#include "core/analysis/uses/uses.hpp"

namespace wgx {
namespace {

std::vector<std::size_t> members_of(const Sources::Set& set) {
    std::vector<std::size_t> members;
    for (std::size_t i = 0; set.any() && i < set.size(); ++i)
        if (set[i]) members.push_back(i);
    return members;
}

class ScalarReader {
public:
    explicit ScalarReader(KernelCode& kernel)
        : kernel_(kernel), dependencies_(kernel.dependencies), gates_(find_gates(kernel.function, kernel.code.sites)) {
        for (const auto& [argument, offset] : dependencies_.scalars()) uses_.push_back({argument, offset});
    }

    std::vector<ScalarUse> read() {
        const std::vector<ir::Value> instructions = ir::instructions(kernel_.function);
        for (const ir::Value instruction : instructions) {
            line_ = ir::place(instruction).line;
            const LLVMOpcode opcode = ir::opcode(instruction);
            const std::string callee = ir::callee(instruction);
            if (ir::tests_equality(instruction) && of(instruction).data.any() && of(instruction).id_axes() == 0) {
                for (const ir::Value side : ir::operands(instruction)) note_all(side, ScalarRole::flag);
            } else if (opcode == LLVMICmp || callee == "min" || callee == "clamp") {
                for (const Comparison& reading : readings_of(instruction)) read_comparison(reading);
            } else if (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem) {
                if (of(LLVMGetOperand(instruction, 1)).local_size != 0)
                    note_all(LLVMGetOperand(instruction, 0), ScalarRole::whole_tiles);
                const bool splits_id = of(LLVMGetOperand(instruction, 0)).id_axes() != 0;
                note_all(LLVMGetOperand(instruction, 1), splits_id ? ScalarRole::row_length : ScalarRole::divisor);
            } else if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) {
                note_all(LLVMGetOperand(instruction, 1), ScalarRole::shift);
            }
        }
        // Of two guards that each follow the other, one must be chosen freely.
        for (std::size_t i = 0; i < uses_.size(); ++i)
            if (ScalarUse& use = uses_[i]; use.partner && uses_[*use.partner].partner == static_cast<i64>(i))
                use = {use.argument, use.offset, ScalarRole::row_length, use.line};
        // Pitches come second, since one may span a loop whose bound had to be found first.
        for (const AccessSite& site : kernel_.code.sites) {
            line_ = site.place.line;
            std::vector<ir::Value> indices;
            for (const ir::Value operand : address_operands(site.instruction, site.kind != AccessKind::load))
                add_indices(operand, indices, 0);
            read_sum(indices, 0);
        }
        return uses_;
    }

private:
    static constexpr int deepest = 6;

    const Sources& of(ir::Value value) const { return dependencies_.of(value); }

    void note(std::size_t scalar, ScalarUse use) {
        if (ScalarUse& known = uses_[scalar]; use.role == known.role && use.axes == known.axes && use.scale) {
            // The loosest guard lets the most work-items work, and a pitch must hold the longest row.
            const double earlier = known.scale.value_or(*use.scale);
            known.scale = use.role == ScalarRole::guard ? std::min(earlier, *use.scale) : std::max(earlier, *use.scale);
            known.ends_work = known.ends_work || use.ends_work;
        }
        if (use.role <= uses_[scalar].role) return;
        use.argument = uses_[scalar].argument;
        use.offset = uses_[scalar].offset;
        use.line = line_;
        uses_[scalar] = use;
    }

    void note_all(ir::Value value, ScalarRole role) {
        if (!of(value).is_plain()) return;
        for (const std::size_t scalar : members_of(of(value).scalars)) note(scalar, {.role = role});
    }

    static ScalarUse spanning(ScalarRole role, const Sources& varying) {
        const unsigned axes = varying.global_id != 0 ? varying.global_id : varying.group_id;
        return {.role = role, .axes = axes, .spans_groups = varying.global_id == 0 && varying.local_id == 0};
    }

    /// `id / width < height` says the same as `id < width * height`.
    ir::Value scalar_divisor_of(ir::Value value) const {
        value = ir::without_casts(value);
        if (ir::opcode(value) != LLVMSDiv && ir::opcode(value) != LLVMUDiv) return nullptr;
        const ir::Value divisor = LLVMGetOperand(value, 1);
        return of(divisor).is_plain() && of(divisor).scalars.count() == 1 ? divisor : nullptr;
    }

    /// `main` is the term of the limit that counts.
    void read_guard(const Comparison& comparison, ir::Value main) {
        const Sources& varying = of(comparison.moving);
        // In `y * width + x < width * height`, the pitch is already spoken for.
        const std::vector<std::size_t> own = members_of(of(main).scalars & ~varying.scalars);
        if (own.empty()) return;
        const IdleSide idle = idle_side_of(comparison, gates_);
        if (idle == IdleSide::below) return note_all(main, ScalarRole::margin);

        ScalarUse use = spanning(ScalarRole::guard, varying);
        if (own.size() < of(main).scalars.count() && std::popcount(use.axes) > 1) use.axes = std::bit_floor(use.axes);
        // A remainder starts again in every row, so its limit says nothing of the range.
        if (const LLVMOpcode last = ir::opcode(ir::without_casts(comparison.moving));
            last == LLVMSRem || last == LLVMURem)
            use.axes = 0;
        use.ends_work = idle == IdleSide::beyond;
        double limit_growth = growth_with_scalars(main, dependencies_);
        if (own.size() > 1) {
            use.partner = static_cast<i64>(own[0]);
        } else if (const ir::Value divisor = scalar_divisor_of(comparison.moving)) {
            use.partner = static_cast<i64>(members_of(of(divisor).scalars)[0]);
            limit_growth *= growth_with_scalars(divisor, dependencies_);
        }
        const double scale = growth_with_ids(ir::terms(comparison.moving), dependencies_) / limit_growth;
        // `id < n / 2` may only tell the two halves of the problem apart.
        if (use.ends_work || scale <= 1 || limit_growth >= 1) use.scale = scale;
        for (const std::size_t scalar : own)
            note(scalar, scalar == own.back() ? use : ScalarUse{.role = ScalarRole::row_length});
    }

    void read_comparison(const Comparison& comparison) {
        const ir::Value moving = comparison.moving;
        const ir::Value limit = comparison.limit;
        const Sources& varying = of(moving);
        if (LLVMIsAConstant(moving) != nullptr) return note_all(limit, ScalarRole::flag);
        // In `i < n - radius`, the first term is the limit and the rest are small.
        const std::vector<ir::Value> terms = ir::terms(limit);
        const auto main = std::ranges::find_if(terms, [&](ir::Value term) { return of(term).is_plain(); });
        if (main == terms.end() || (of(limit).id_axes() != 0 && varying.loops.none())) return;
        const std::vector<std::size_t> scalars = members_of(of(*main).scalars);

        if (const bool is_counter = dependencies_.is_loop_counter(ir::without_casts(moving));
            is_counter || (varying.loops.any() && varying.id_axes() == 0)) {
            ScalarRole role = ScalarRole::loop_bound;
            if (varying.local_id != 0 && of(limit).id_axes() == 0) role = ScalarRole::group_loop_bound;
            if ((varying.global_id | varying.group_id) != 0 && of(limit).id_axes() == 0)
                role = ScalarRole::range_loop_bound;
            ScalarUse use = spanning(scalars.size() == 1 ? role : ScalarRole::loop_bound, varying);
            for (const std::size_t scalar : scalars) note(scalar, use);
            for (const std::size_t loop : members_of(varying.loops)) bounds_.try_emplace(loop, scalars[0]);
        } else if ((varying.global_id | varying.group_id) != 0 && varying.data.none()) {
            read_guard(comparison, *main);
        } else if (varying.local_id != 0 || varying.data.any()) {
            note_all(*main, ScalarRole::loop_bound);
        }
    }

    /// Collects the terms that an address is the sum of.
    void add_indices(ir::Value value, std::vector<ir::Value>& indices, int depth) const {
        const LLVMOpcode opcode = ir::opcode(value);
        if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind) {
            std::ranges::copy(ir::terms(value), std::back_inserter(indices));
        } else if (depth < deepest && (opcode == LLVMGetElementPtr || opcode == LLVMBitCast || opcode == LLVMPHI)) {
            for (const ir::Value operand : ir::operands(value))
                add_indices(operand, indices, depth + (opcode == LLVMPHI ? 3 : 1));
        }
    }

    /// In `row * PITCH + column`, the pitch spans whatever the column ranges over.
    void read_sum(const std::vector<ir::Value>& terms, int depth) {
        for (const ir::Value term : terms) {
            if (of(term).is_plain()) {
                note_all(term, ScalarRole::offset);
                continue;
            }
            const std::vector<ir::Value> factors = ir::factors(term);
            for (const ir::Value factor : factors) {
                if (of(factor).is_plain()) {
                    for (const std::size_t scalar : members_of(of(factor).scalars)) read_pitch(scalar, term, terms);
                } else if (depth < deepest && factors.size() > 1) {
                    read_sum(ir::terms(factor), depth + 1);
                } else if (depth < deepest && ir::opcode(factor) == LLVMPHI) {
                    for (const ir::Value incoming : ir::operands(factor)) read_sum(ir::terms(incoming), depth + 3);
                }
            }
        }
    }

    void read_pitch(std::size_t scalar, ir::Value term, const std::vector<ir::Value>& terms) {
        const Sources::Set factors = of(term).scalars;
        std::vector<ir::Value> inner_terms;
        bool shares_a_factor = false;
        for (const ir::Value other : terms) {
            // A term with this factor too, or with more factors than this one, is further out.
            if (other == term || of(other).scalars[scalar] || of(other).scalars.count() > factors.count()) continue;
            const bool shares = (of(other).scalars & factors).any();
            if (shares && !shares_a_factor) inner_terms.clear();
            shares_a_factor = shares_a_factor || shares;
            if (shares || !shares_a_factor) inner_terms.push_back(other);
        }
        Sources inner;
        for (const ir::Value each : inner_terms) inner |= of(each);
        ScalarUse use = spanning(ScalarRole::pitch, inner);
        // Less than 1 may only mean that the row is counted in bytes and the column in elements.
        use.scale =
            std::max(1.0, growth_with_ids(inner_terms, dependencies_) / growth_with_scalars(term, dependencies_));
        for (const std::size_t loop : members_of(inner.loops))
            if (use.axes == 0 && bounds_.contains(loop) && bounds_[loop] != scalar)
                use.partner = static_cast<i64>(bounds_[loop]);
        if (use.axes == 0 && !use.partner)
            use.role = inner.local_id != 0 ? ScalarRole::group_loop_bound : ScalarRole::stride;
        note(scalar, use);
    }

    KernelCode& kernel_;
    Dependencies& dependencies_;
    Gates gates_;
    std::vector<ScalarUse> uses_;
    /// The scalar that bounds each loop.
    std::map<std::size_t, std::size_t> bounds_;
    int line_ = 0;
};

}  // namespace

std::vector<ScalarUse> find_scalar_uses(KernelCode& kernel) {
    return ScalarReader(kernel).read();
}

}  // namespace wgx
