#pragma once

#include <span>

#include "core/experiment/arguments/signature.hpp"

namespace wgx {

/// How two runs' copies of an output are compared.
enum class Comparison : std::uint8_t { elements, sum, min, max, sorted, ignore };

constexpr auto enum_names(Comparison /*tag*/) {
    return std::array{"elements", "sum", "min", "max", "sorted", "ignore"};
}

constexpr bool is_fold(Comparison comparison) {
    return comparison == Comparison::sum || comparison == Comparison::min || comparison == Comparison::max;
}

/// The relative difference that rounding may cause in a value of this type.
double default_tolerance(Scalar scalar);

/// Where the elements being compared lie in a longer buffer.
struct BufferPart {
    i64 first = 0;
    i64 whole_count = 0;
    /// Nothing after them differs.
    bool is_last = true;
};

/// Says how `actual` differs from `reference`, or nothing if they agree. The comparison is not a fold.
///
/// Integers must be equal. Two floats agree if both are NaN, or they are within the tolerance of the larger one or
/// of the reference's typical magnitude, which allows for sums that cancel. Padding is not compared.
std::optional<std::string> find_difference(const std::string& name, const Layout& layout, Comparison comparison,
                                           std::optional<double> tolerance, std::span<const std::byte> reference,
                                           std::span<const std::byte> actual, BufferPart part = {});

struct Folded {
    Number sum;
    Number min;
    Number max;
    /// Their root is how large a sum is when its terms cancel.
    double squares = 0;
};

/// One for each scalar of an element.
using Folds = std::vector<Folded>;

Folds folds_of(const Layout& layout, std::span<const std::byte> bytes);

/// As `find_difference`, for a comparison that is a fold.
std::optional<std::string> fold_difference(const std::string& name, const Layout& layout, Comparison comparison,
                                           std::optional<double> tolerance, const Folds& reference,
                                           const Folds& actual);

/// Whether every float that differs from `before` is NaN, and at least one is.
bool wrote_only_nan(const Layout& layout, std::span<const std::byte> before, std::span<const std::byte> after);

}  // namespace wgx
