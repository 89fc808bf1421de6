#include <bit>
#include <cmath>

#include "core/analysis/uses/comparisons.hpp"
#include "core/analysis/uses/growth.hpp"
#include "core/analysis/uses/uses.hpp"

namespace wgx {
namespace {

class ScalarReader {
public:
    ScalarReader(KernelCode& kernel, unsigned task_axes)
        : kernel_(kernel),
          dependencies_(kernel.dependencies),
          task_axes_(task_axes),
          growth_(kernel.dependencies, task_axes),
          gates_(find_gates(kernel.function, kernel.code.sites)) {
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
        for (const ir::Value instruction : instructions)
            if (ir::opcode(instruction) == LLVMICmp)
                for (const Comparison& reading : readings_of(instruction)) read_triangle(reading);
        // Pitches come last, since one may span a loop whose bound had to be found first.
        for (const AccessSite& site : kernel_.code.sites) {
            line_ = site.place.line;
            is_write_ = site.kind == AccessKind::store;
            std::vector<ir::Value> indices;
            for (const ir::Value operand : address_operands(site.instruction, site.kind != AccessKind::load))
                add_indices(operand, indices, 0);
            read_sum(indices, 0);
        }
        // Of scalars that follow each other in a ring, one must be chosen freely.
        for (std::size_t i = 0; i < uses_.size(); ++i)
            if (ScalarUse& use = uses_[i]; !use.factors.empty() && followed_by(i)[i])
                use = {use.argument, use.offset, ScalarRole::row_length, use.line};
        return uses_;
    }

private:
    static constexpr int deepest = 6;

    const Sources& of(ir::Value value) const { return dependencies_.of(value); }

    /// The scalars that the guess for one would be written with, directly or not.
    Sources::Set followed_by(std::size_t scalar) const {
        Sources::Set followed;
        for (std::vector open{scalar}; !open.empty();) {
            const std::size_t from = open.back();
            open.pop_back();
            const auto follow = [&](std::size_t to) {
                if (to != from && !followed[to]) open.push_back(to);
                if (to != from) followed.set(to);
            };
            if (uses_[from].partner) follow(*uses_[from].partner);
            for (const Factor& factor : uses_[from].factors) follow(factor.scalar);
        }
        return followed;
    }

    void note(std::size_t scalar, ScalarUse use) {
        ScalarUse& known = uses_[scalar];
        const bool is_alike = use.role == known.role && use.axes == known.axes && use.scale;
        if (is_alike && std::ranges::is_permutation(use.factors, known.factors)) {
            // The loosest guard lets the most work-items work, and a pitch must hold the longest row.
            const double earlier = known.scale.value_or(*use.scale);
            known.scale = use.role == ScalarRole::guard ? std::min(earlier, *use.scale) : std::max(earlier, *use.scale);
            if (use.ends_work) known.addend = known.ends_work ? std::min(known.addend, use.addend) : use.addend;
            known.ends_work = known.ends_work || use.ends_work;
        }
        if (use.role == ScalarRole::guard && known.role == use.role && std::has_single_bit(use.axes) &&
            use.scale == known.scale && use.factors == known.factors && use.spans_groups == known.spans_groups)
            known.also_axes |= use.axes;
        const bool is_first_to_end_work = is_alike && use.ends_work && !known.ends_work;
        if (use.role <= known.role && !is_first_to_end_work) return;
        use.argument = known.argument;
        use.offset = known.offset;
        use.line = line_;
        use.also_axes = known.also_axes;
        known = std::move(use);
    }

    void note_all(ir::Value value, ScalarRole role) {
        if (!of(value).is_plain()) return;
        for (const std::size_t scalar : members_of(of(value).scalars)) note(scalar, {.role = role});
    }

    /// `ids` is how the value grows. In `group * 32 + local`, where a group does one task, it is the groups that count.
    ScalarUse spanning(ScalarRole role, const Sources& varying, const Growth& ids = {}) const {
        const unsigned axes = varying.global_id != 0 ? varying.global_id : varying.group_id;
        const bool counts_tasks = (axes & ~task_axes_) == 0 && (ids.constant > 1 || !ids.factors.empty());
        return {
            .role = role, .axes = axes, .spans_groups = counts_tasks || (varying.global_id | varying.local_id) == 0};
    }

    /// The factor of a limit that is to follow the problem size: the last, and an exponent only if there is no other.
    static std::optional<Factor> subject_of(Growth limit, const Sources& varying) {
        std::erase_if(limit.factors, [&](const Factor& each) { return each.divides || varying.scalars[each.scalar]; });
        if (limit.factors.empty()) return std::nullopt;
        return std::ranges::max(limit.factors, {},
                                [](const Factor& each) { return std::pair(!each.is_exponent, each.scalar); });
    }

    /// `main` is the term of the limit that counts.
    void read_guard(const Comparison& comparison, ir::Value main) {
        const Sources& varying = of(comparison.moving);
        if ((of(main).scalars & ~varying.scalars).none()) return;
        const IdleSide idle = idle_side_of(comparison, gates_);
        if (idle == IdleSide::below) return note_all(main, ScalarRole::margin);

        const Growth ids = growth_.with_ids(ir::terms(comparison.moving));
        ScalarUse use = spanning(ScalarRole::guard, varying, ids);
        if ((of(main).scalars & varying.scalars).any()) use.axes = std::bit_floor(use.axes);
        // A remainder starts again in every row, so its limit says nothing of the range.
        if (const LLVMOpcode last = ir::opcode(ir::without_casts(comparison.moving));
            last == LLVMSRem || last == LLVMURem)
            use.axes = 0;
        use.ends_work = idle == IdleSide::beyond;
        Growth limit = growth_.with_scalars(main);
        const std::optional<Factor> subject = subject_of(limit, varying);
        if (!subject) return read_unusual_limit(main, use);

        // `id < n / 2` may only tell the two halves of the problem apart.
        if (!use.ends_work && ids.factors.empty()) std::erase_if(limit.factors, std::mem_fn(&Factor::divides));
        // In `y * width + x < width * height`, the pitch is already spoken for.
        std::erase_if(limit.factors, [&](const Factor& each) {
            return varying.scalars[each.scalar] && std::ranges::count(ids.factors, each.scalar, &Factor::scalar) == 0;
        });
        const Growth needed = ids / limit * Growth{1, {*subject}};
        if (use.ends_work || needed.constant <= 1 || limit.constant >= 1) use.scale = needed.constant;
        use.factors = needed.factors;
        use.is_exponent = subject->is_exponent;
        const i64 surplus = added_constants(comparison.limit) - std::max<i64>(0, added_constants(comparison.moving));
        if (use.ends_work)
            use.addend =
                subject->addend + std::lround(std::ceil(std::max(0.0, static_cast<double>(surplus)) / limit.constant));
        note(subject->scalar, use);
        for (const Factor& factor : limit.factors)
            if (!factor.divides && !factor.is_exponent) note(factor.scalar, {.role = ScalarRole::row_length});
    }

    /// One that is no product, such as `min(n, m)`, does not say which of its scalars is the size.
    void read_unusual_limit(ir::Value limit, ScalarUse use) {
        use.ends_work = use.ends_work && ir::callee(limit) == "min";
        for (const std::size_t scalar : members_of(of(limit).scalars)) note(scalar, use);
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

        const ir::Value counter = ir::without_casts(moving);
        if (of(limit).id_axes() == 0 && growth_.walks_own_share(counter)) return read_guard(comparison, *main);
        if (dependencies_.is_loop_counter(counter) || (varying.loops.any() && varying.id_axes() == 0)) {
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

    /// Where only work-items with `x <= y` write, what ends the work along y ends it along x too.
    void read_triangle(const Comparison& comparison) {
        const auto axis_of = [&](ir::Value value) {
            const Sources& sources = of(value);
            const unsigned axes = sources.global_id | sources.group_id;
            const bool is_id = sources.scalars.none() && sources.data.none() && sources.loops.none() &&
                               added_constants(value) == 0 && growth_.with_ids(ir::terms(value)).constant == 1;
            return is_id && std::has_single_bit(axes) ? axes : 0;
        };
        const unsigned inner = axis_of(comparison.moving);
        const unsigned outer = axis_of(comparison.limit);
        if (inner == 0 || outer == 0 || idle_side_of(comparison, gates_) != IdleSide::beyond) return;
        for (ScalarUse& use : uses_)
            if (use.role == ScalarRole::guard && use.ends_work && use.axes == outer) use.also_axes |= inner;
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
        // In `y * (width / step) + x`, the row is `step` times shorter than `width`.
        Growth row = growth_.with_scalars(term);
        const bool is_whole_row = std::ranges::any_of(row.factors, [&](const Factor& each) {
            return std::cmp_equal(each.scalar, scalar) && !each.divides && !each.is_exponent;
        });
        std::erase_if(row.factors, [](const Factor& each) { return !each.divides; });
        if (std::ranges::count(row.factors, static_cast<i64>(scalar), &Factor::scalar) > 0) return;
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
        const Growth ids = growth_.with_ids(inner_terms);
        ScalarUse use = spanning(ScalarRole::pitch, inner, ids);
        // Less than 1 may only mean that the row is counted in bytes and the column in elements.
        use.scale = std::max(1.0, ids.constant / row.constant);
        use.ends_work = is_write_ && is_whole_row && (inner.local_id | inner.group_id) == 0 && inner.scalars.none();
        if (use.axes != 0) use.factors = (Growth{} / row).factors;
        for (const std::size_t loop : members_of(inner.loops))
            if (use.axes == 0 && bounds_.contains(loop) && bounds_[loop] != scalar)
                use.partner = static_cast<i64>(bounds_[loop]);
        if (use.axes == 0 && !use.partner)
            use.role = inner.local_id != 0 ? ScalarRole::group_loop_bound : ScalarRole::stride;
        note(scalar, use);
    }

    KernelCode& kernel_;
    Dependencies& dependencies_;
    unsigned task_axes_;
    GrowthReader growth_;
    Gates gates_;
    std::vector<ScalarUse> uses_;
    /// The scalar that bounds each loop.
    std::map<std::size_t, std::size_t> bounds_;
    int line_ = 0;
    bool is_write_ = false;
};

}  // namespace

std::vector<ScalarUse> find_scalar_uses(KernelCode& kernel, unsigned task_axes) {
    return ScalarReader(kernel, task_axes).read();
}

}  // namespace wgx
