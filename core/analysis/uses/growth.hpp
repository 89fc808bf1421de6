#pragma once

#include "core/analysis/uses/dependencies.hpp"
#include "core/experiment/arguments/uses.hpp"

namespace wgx {

/// A constant, multiplied and divided by scalars.
struct Growth {
    double constant = 1;
    std::vector<Factor> factors;
};

Growth operator*(Growth a, const Growth& b);
Growth operator/(Growth a, Growth b);

/// The constants of a sum: -1 for `n + 2 - 3`.
i64 added_constants(ir::Value sum);

/// Reads how values grow. Holds a reference to `dependencies`.
class GrowthReader {
public:
    /// Along `task_axes` a group does one task, so there the groups count and not their work-items.
    GrowthReader(const Dependencies& dependencies, unsigned task_axes)
        : dependencies_(dependencies), task_axes_(task_axes) {}

    /// How much a sum grows from one work-item to the next: 4 and `step` for `4 * id * step + 1`. It is 1 where the
    /// code does not say.
    Growth with_ids(const std::vector<ir::Value>& terms) const;

    /// A term's constants and scalars, without what is added to them: 0.25 and `n` for `(n + 3) / 4`.
    Growth with_scalars(ir::Value term) const;

    /// Whether a loop goes through its work-item's own elements, and does not stride over the others'.
    bool walks_own_share(ir::Value counter) const;

private:
    bool counts_items(ir::Value value) const;
    bool is_plain(ir::Value value) const { return dependencies_.of(value).is_plain(); }
    Growth of_sum(const std::vector<ir::Value>& terms, u64 index, int depth) const;
    Growth of_factor(ir::Component factor, int depth) const;
    Growth of_multiplier(ir::Component factor, int depth) const;
    Growth of_term(ir::Component term, int depth) const;
    Growth of_quotient(ir::Component dividend, ir::Component divisor, int depth) const;
    Growth by_scalar(ir::Value value, bool is_exponent) const;
    Growth power_of_two(ir::Component exponent) const;

    const Dependencies& dependencies_;
    unsigned task_axes_;
};

}  // namespace wgx
