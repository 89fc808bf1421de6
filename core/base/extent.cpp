#include "core/base/extent.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace wgx {
namespace {

std::vector<std::string> extent_parts(std::string_view text) {
    return split(replace_all(replace_all(lower_case(text), "×", "x"), "\u00a0", " "), 'x');
}

}  // namespace

Extent Extent::of(const std::vector<i64>& sizes) {
    if (sizes.empty() || sizes.size() > 3)
        throw InputError("a size has one to three dimensions, as in 4096 or 318x319, but this has {}", sizes.size());
    Extent extent{.dimensions = static_cast<int>(sizes.size())};
    i64 product = 1;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        if (sizes[axis] < 1) throw InputError("{} is {}, but a size must be at least 1", axis_names[axis], sizes[axis]);
        product = checked_multiply(product, sizes[axis]);
        extent.sizes[axis] = sizes[axis];
    }
    return extent;
}

std::string to_string(const Extent& extent) {
    return fmt::to_string(fmt::join(extent.list(), "x"));
}

bool looks_like_extent(std::string_view text) {
    return std::ranges::all_of(extent_parts(text), [](const std::string& part) {
        return !part.empty() && part.find_first_not_of("0123456789") == std::string::npos;
    });
}

Extent parse_extent(std::string_view text) {
    if (!looks_like_extent(text)) throw InputError("'{}' is not a size; write one such as 256 or 32x8", text);
    std::vector<i64> sizes;
    for (const std::string& part : extent_parts(text)) {
        const auto size = parse_number<i64>(part);
        if (!size) throw InputError("{} overflows 64 bits; use a smaller size", part);
        sizes.push_back(*size);
    }
    return Extent::of(sizes);
}

Extent group_counts(const Extent& global, const Extent& local) {
    Extent groups = global;
    for (int axis = 0; axis < 3; ++axis) groups.sizes[axis] = ceil_div(global[axis], local[axis]);
    return groups;
}

Extent padded_to(const Extent& global, const Extent& local) {
    std::vector<i64> sizes = global.list();
    for (int axis = 0; axis < global.dimensions; ++axis) sizes[axis] = round_up(global[axis], local[axis]);
    return Extent::of(sizes);
}

bool all_powers_of_two(const Extent& extent) {
    return std::ranges::all_of(extent.sizes, is_power_of_two);
}

std::vector<i64> sample_groups(const Extent& groups) {
    std::vector<i64> indices;
    const auto add = [&](const std::array<i64, 3>& at) {
        const i64 index = index_in(groups, at);
        if (std::ranges::count(indices, index) == 0) indices.push_back(index);
    };
    const std::array last{groups[0] - 1, groups[1] - 1, groups[2] - 1};
    const std::array middle{last[0] / 2, last[1] / 2, last[2] / 2};
    add({0, 0, 0});
    add(last);
    add(middle);
    for (int axis = 0; axis < 3; ++axis) {
        std::array<i64, 3> at{};
        at[axis] = std::min<i64>(1, last[axis]);
        add(at);
        at[axis] = last[axis];
        add(at);
        at = middle;
        at[axis] = last[axis];
        add(at);
    }
    return indices;
}

i64 index_in(const Extent& extent, const std::array<i64, 3>& position) {
    return (position[2] * extent[1] + position[1]) * extent[0] + position[0];
}

std::array<i64, 3> position_in(const Extent& extent, i64 index) {
    return {index % extent[0], index / extent[0] % extent[1], index / (extent[0] * extent[1])};
}

}  // namespace wgx
