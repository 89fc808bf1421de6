#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/checked.hpp"

namespace wgx {

/// A size in one to three dimensions. Unused dimensions are 1.
struct Extent {
    int dimensions = 1;
    std::array<i64, 3> sizes{1, 1, 1};

    /// Throws InputError unless there are one to three positive sizes whose product fits 64 bits.
    static Extent of(const std::vector<i64>& sizes);

    i64 operator[](int axis) const { return sizes[axis]; }
    i64 items() const { return sizes[0] * sizes[1] * sizes[2]; }
    std::vector<i64> list() const { return {sizes.begin(), sizes.begin() + dimensions}; }
    auto operator<=>(const Extent&) const = default;
};

inline constexpr std::string_view axis_names = "xyz";

/// "32x8".
std::string to_string(const Extent& extent);

/// Whether `text` is only whole numbers and multiplication signs.
bool looks_like_extent(std::string_view text);

/// Reads "32x8", "32 x 8" or "32×8".
Extent parse_extent(std::string_view text);

/// The work-groups along each axis, counting a partial one.
Extent group_counts(const Extent& global, const Extent& local);

/// `global` rounded up to a multiple of `local` along each axis.
Extent padded_to(const Extent& global, const Extent& local);

bool all_powers_of_two(const Extent& extent);

/// The linear indices of a few of these groups: the first two, the corners, and some on edges and inside.
std::vector<i64> sample_groups(const Extent& groups);

/// The position of the `index`-th element, x fastest.
std::array<i64, 3> position_in(const Extent& extent, i64 index);
i64 index_in(const Extent& extent, const std::array<i64, 3>& position);

}  // namespace wgx
