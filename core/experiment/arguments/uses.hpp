#pragma once

#include "core/experiment/arguments/signature.hpp"

namespace wgx {

/// What an integer is used for, from the weakest evidence to the strongest.
enum class ScalarRole : std::uint8_t {
    value,
    flag,
    offset,
    margin,
    divisor,
    shift,
    stride,
    loop_bound,
    group_loop_bound,
    whole_tiles,
    row_length,
    range_loop_bound,
    pitch,
    guard
};

constexpr auto enum_names(ScalarRole /*tag*/) {
    return std::array{"value",  "flag",       "offset",           "margin",      "divisor",    "shift",
                      "stride", "loop-bound", "group-loop-bound", "whole-tiles", "row-length", "range-loop-bound",
                      "pitch",  "guard"};
}

/// A scalar that something is multiplied or divided by.
struct Factor {
    /// Its place in `KernelUses::scalars`.
    i64 scalar = 0;
    bool divides = false;
    /// Whether the factor is 2 to the power of the scalar, as in a shift.
    bool is_exponent = false;
    /// 2 for `width + 2`. What is taken away is left out, as that only idles a few work-items.
    i64 addend = 0;

    WGX_FIELDS(scalar, divides, is_exponent, addend)
    bool operator==(const Factor&) const = default;
};

/// One number that is the same for every work-item: an argument, or a part of a vector, a struct or a parameter block.
struct ScalarUse {
    i64 argument = 0;
    i64 offset = 0;
    ScalarRole role = ScalarRole::value;
    int line = 0;
    /// For a guard or a pitch, a bit for each axis whose ids it spans, and whether those are groups' ids.
    unsigned axes = 0;
    bool spans_groups = false;
    /// For a guard, the axes that it limits one by one in the same way, as the side of a square does.
    unsigned also_axes = 0;
    /// For a pitch, the loop bound that it spans.
    std::optional<i64> partner;
    /// For a guard or a pitch, how much of it goes to each work-item: 4 for `id < n / 4`.
    std::optional<double> scale;
    /// The scalars that scale it further: `step` for `id * step < n`. It is among them itself for `id < n * n`.
    std::vector<Factor> factors;
    /// For a guard, whether the limit is 2 to its power.
    bool is_exponent = false;
    /// For a guard, what is added to it, as in a `Factor`.
    i64 addend = 0;
    /// Whether the work-items beyond a guard write nothing, or those beyond a pitch would write over the next row.
    bool ends_work = false;

    WGX_FIELDS(argument, offset, role, line, axes, spans_groups, also_axes, partner, scale, factors, is_exponent,
               addend, ends_work)
};

/// What the integers in a buffer are used for, from the weakest evidence to the strongest.
enum class DataRole : std::uint8_t { flag, divisor, count, index, target, loop_end, loop_start };

constexpr auto enum_names(DataRole /*tag*/) {
    return std::array{"flag", "divisor", "count", "index", "target", "loop-end", "loop-start"};
}

struct DataUse {
    /// Within an element.
    i64 offset = 0;
    DataRole role = DataRole::flag;
    int line = 0;
    /// An index goes into a table of the kernel's own, or into local memory.
    bool indexes_small_table = false;

    /// A flag takes this value or the next, one of which the kernel tests for.
    i64 lowest_flag = 0;

    WGX_FIELDS(offset, role, line, indexes_small_table, lowest_flag)
};

struct BufferUse {
    bool is_read = false;
    bool has_atomics = false;
    bool indexed_by_data = false;
    /// Slots are handed out by an atomic counter, so the order varies.
    bool indexed_by_counter = false;
    /// It is written at a place that depends on the group and not on the work-item.
    bool written_per_group = false;
    /// Such as "read_imageui".
    std::string image_function;
    std::vector<DataUse> data;

    WGX_FIELDS(is_read, has_atomics, indexed_by_data, indexed_by_counter, written_per_group, image_function, data)
};

/// What a kernel's code shows of the launch and the arguments that it expects.
struct KernelUses {
    int dimensions = 1;
    /// Whether anything it does can depend on the local size.
    bool sees_groups = false;
    /// Where it first uses the global size or the number of groups, which padding would change.
    std::optional<int> range_line;
    /// Whether a test in a loop depends on either, as where the work-items share out the turns.
    bool range_steers_loop = false;
    /// The constant that it takes for the local size, if it has one for every axis.
    std::optional<Extent> written_for;
    /// A bit for each axis along which a whole group works on one task, so that the groups are what is counted.
    unsigned task_axes = 0;
    /// The axes along which it uses local ids and no others, so that a second group would only repeat the first.
    unsigned one_group_axes = 0;
    /// Whether a branch, an address or a slow operation depends on what an output held before.
    bool outputs_steer_work = true;
    std::vector<ScalarUse> scalars;
    /// One for each argument.
    std::vector<BufferUse> buffers;

    WGX_FIELDS(dimensions, sees_groups, range_line, range_steers_loop, written_for, task_axes, one_group_axes,
               outputs_steer_work, scalars, buffers)
};

}  // namespace wgx
