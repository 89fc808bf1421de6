#include "core/inference/draft.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "core/base/text.hpp"

namespace wgx {
namespace {

/// Elements a row, for data that marks where rows start and end.
constexpr int row_elements = 8;
/// Bytes, for a buffer whose length is not known yet. An int can index all of it.
constexpr i64 endless_bytes = i64{1} << 36;

const Member* member_at(const Layout& layout, i64 offset) {
    const auto found = std::ranges::find_if(layout.members, [&](const Member& each) {
        return offset >= each.offset && offset < each.offset_of(each.count);
    });
    return found == layout.members.end() ? nullptr : &*found;
}

bool has_axis(unsigned axes, int axis) {
    return (axes >> axis & 1U) != 0;
}

bool name_suggests(const std::string& name, std::initializer_list<std::string_view> words) {
    const std::string lower = lower_case(name);
    return std::ranges::any_of(words, [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

bool name_is(const std::string& name, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, lower_case(name)) > 0;
}

std::string at_line(int line) {
    return line > 0 ? fmt::format(" at line {}", line) : "";
}

/// One product over another, as an expression.
struct Quotient {
    std::vector<std::string> above;
    std::vector<std::string> below;

    /// Rounded up, so that neither work-items nor work are left out.
    std::string times(double constant) {
        constexpr double slack = 1e-9;
        if (constant > 1 + slack) above.insert(above.begin(), fmt::format("{}", std::ceil(constant - slack)));
        if (const double divisor = std::floor(1 / constant + slack); divisor > 1)
            below.insert(below.begin(), fmt::format("{}", divisor));
        return below.empty() ? join(above, "*") : fmt::format("ceil_div({}, {})", join(above, "*"), join(below, "*"));
    }
};

i64 highest_of(Scalar scalar) {
    return (i64{1} << std::min(30, 8 * size_of(scalar) - (is_signed_integer(scalar) ? 1 : 0))) - 1;
}

}  // namespace

int dimensions_of(const Experiment& experiment, int otherwise) {
    if (!trim(experiment.global).empty())
        return blaming("global", "problem size", [&] {
            if (looks_like_extent(experiment.global)) return parse_extent(experiment.global).dimensions;
            return std::min(3, static_cast<int>(split_list(experiment.global).size()));
        });
    for (const std::string& size : experiment.local)
        if (size != "driver") otherwise = std::max(otherwise, parse_extent(size).dimensions);
    return otherwise;
}

Draft::Draft(const Experiment& given, const Signature& kernel, const KernelUses& uses)
    : given_(&given), kernel_(&kernel), uses_(&uses) {
    constexpr std::array<i64, 3> trial_side{4096, 128, 32};
    one_group_axes = uses.one_group_axes;
    range.dimensions = dimensions_of(given, uses.dimensions);
    for (int axis = 0; axis < range.dimensions; ++axis) {
        const bool counts_groups = has_axis(uses.task_axes, axis);
        range.sizes[axis] =
            counts_groups ? trial_side.at(range.dimensions - 1) / 16 : trial_side.at(range.dimensions - 1);
        // A size that the kernel is written for must divide the problem.
        if (const auto& fixed = kernel.required_local ? kernel.required_local : uses.written_for;
            fixed && !counts_groups)
            range.sizes[axis] =
                (*fixed)[axis] *
                static_cast<i64>(std::bit_ceil(static_cast<u64>(std::max<i64>(2, range[axis] / (*fixed)[axis]))));
    }
    for (const ScalarUse& use : uses.scalars) {
        const Argument& argument = kernel.arguments.at(use.argument);
        const Member* const member = member_at(argument.layout, use.offset);
        if (member == nullptr || is_real(member->scalar)) continue;
        const std::string name = name_of_scalar(use);
        if (!is_given(argument.name) && !is_given(name))
            knobs.push_back({name, use, first_guess(use, name, member->scalar)});
    }
    for (int axis = 0; axis < range.dimensions; ++axis) {
        const std::string guarded = side_from(ScalarRole::guard, axis);
        sides_from_scalars_.push_back(guarded.empty() ? side_from(ScalarRole::pitch, axis) : guarded);
    }
}

bool Draft::guesses_range() const {
    return given_->global.empty() && std::ranges::count(sides_from_scalars_, "") > 0;
}

/// Empty unless the user's guards, or pitches, say how far the work goes along `axis`.
std::string Draft::side_from(ScalarRole role, int axis) const {
    auto limits = std::views::filter(uses_->scalars, [&](const ScalarUse& use) {
        return use.role == role && (use.axes == 1U << axis || has_axis(use.also_axes, axis)) &&
               use.spans_groups == has_axis(uses_->task_axes, axis);
    });
    // The first limit that ends the work is the end. Without one, any guard may be the furthest.
    const bool has_end = std::ranges::any_of(limits, &ScalarUse::ends_work);
    if (!has_end && role == ScalarRole::pitch) return "";
    std::string side;
    for (const ScalarUse& use : limits) {
        if (has_end && !use.ends_work) continue;
        if (const std::string limit = side_allowed_by(use); !limit.empty()) {
            side = side.empty() ? limit : fmt::format("{}({}, {})", has_end ? "min" : "max", side, limit);
        } else if (!has_end) {
            return "";
        }
    }
    return side;
}

/// Empty unless the user gave all the scalars that the limit is made of.
std::string Draft::side_allowed_by(const ScalarUse& limit) const {
    if (!is_set_apart_from_range(limit)) return "";
    Quotient side{{text_of({&limit - uses_->scalars.data(), false, limit.is_exponent, limit.addend})}};
    for (const Factor& factor : limit.factors) {
        if (!is_set_apart_from_range(uses_->scalars.at(factor.scalar))) return "";
        (factor.divides ? side.above : side.below).push_back(text_of(factor));
    }
    return side.times(1 / limit.scale.value_or(1));
}

/// Whether the user gave a whole scalar argument, and in terms that the problem size can follow.
bool Draft::is_set_apart_from_range(const ScalarUse& use) const {
    const Argument& argument = kernel_->arguments.at(use.argument);
    const std::string* const text = find_text(given_->arguments, kernel_->name, argument.name);
    return text != nullptr && argument.is_integer() && !contains_word(*text, "global") &&
           !contains_word(*text, "groups");
}

std::string Draft::name_of_scalar(const ScalarUse& use) const {
    const Argument& argument = kernel_->arguments.at(use.argument);
    const Member* const member = member_at(argument.layout, use.offset);
    if (member == nullptr) return "?";
    const std::string name = member->name.empty() ? argument.name : argument.name + "." + member->name;
    return member->count == 1 ? name
                              : fmt::format("{}[{}]", name, (use.offset - member->offset) / size_of(member->scalar));
}

std::string Draft::text_of(const Factor& factor) const {
    const ScalarUse& use = uses_->scalars.at(factor.scalar);
    std::string text = name_of_scalar(use);
    // Only whole scalar arguments have names that an expression can use.
    if (!kernel_->arguments.at(use.argument).is_integer()) {
        const std::string* const given = find_text(given_->arguments, kernel_->name, text);
        text = given != nullptr ? *given : first_guess(use, text, Scalar::int32).text;
    }
    if (!std::ranges::all_of(text, is_identifier_character)) text = "(" + text + ")";
    if (factor.is_exponent) text = fmt::format("(1<<{})", text);
    return factor.addend > 0 ? fmt::format("({}+{})", text, factor.addend) : text;
}

/// The value with which a guard or a pitch takes in all of the work-items.
std::string Draft::extent_of(const ScalarUse& use) const {
    Quotient extent;
    int power = 1;
    for (const Factor& factor : use.factors) {
        const ScalarUse& other = uses_->scalars.at(factor.scalar);
        const std::string* const given = find_text(given_->arguments, kernel_->name, name_of_scalar(other));
        if (&other == &use) {
            ++power;
        } else if (given == nullptr || !contains_word(*given, name_of_scalar(use))) {
            (factor.divides ? extent.below : extent.above).push_back(text_of(factor));
        }
    }
    std::vector<std::string> sides;
    for (int axis = 0; axis < 3; ++axis)
        if (has_axis(use.axes, axis)) {
            const bool counts_groups = use.spans_groups && has_axis(uses_->task_axes, axis);
            sides.push_back(fmt::format("{}.{}", counts_groups ? "groups" : "global", axis_names[axis]));
        }
    extent.above.push_back(sides.empty() ? "global.x" : join(sides, "*"));
    std::string text = extent.times(use.scale.value_or(1));
    if (use.addend > 0 && power == 1) text = fmt::format("max(1, {}-{})", text, use.addend);
    if (use.is_exponent) return fmt::format("log2(2*{}-1)", text);
    // The least power of two that is at least the root.
    return power == 1 ? text : fmt::format("1<<ceil_div(log2(2*{}-1), {})", text, power);
}

Guess Draft::first_guess(const ScalarUse& use, const std::string& name, Scalar scalar) const {
    const std::string where = at_line(use.line);
    std::string partner = use.partner ? name_of_scalar(uses_->scalars.at(*use.partner)) : "";
    // Only whole scalar arguments have names that an expression can use.
    if (use.partner && kernel_->find(partner) == nullptr) partner = "64";
    const auto fitting = [&](const std::string& text) {
        const bool may_overflow = size_of(scalar) < 4 || use.scale > 64;
        return may_overflow ? fmt::format("min({}, {})", text, highest_of(scalar)) : text;
    };
    switch (use.role) {
        case ScalarRole::guard: return {fitting(extent_of(use)), "work-items are tested against it" + where};
        case ScalarRole::pitch:
            return {fitting(use.partner ? partner : extent_of(use)), "it is the length of a row" + where};
        case ScalarRole::range_loop_bound:
            if (use.spans_groups) return {fitting("4096"), "the groups share out a loop up to it" + where};
            return {fitting("4*" + extent_of(use)), "the work-items share out a loop up to it" + where};
        case ScalarRole::whole_tiles: return {fitting("1024"), "it is cut into tiles of the local size" + where};
        case ScalarRole::row_length: return {"64", "it cuts the range into rows" + where};
        case ScalarRole::group_loop_bound: return {fitting("256"), "a group shares out a loop up to it" + where};
        case ScalarRole::loop_bound:
            return {name_suggests(name, {"radius", "filter", "mask", "kernel", "window"}) ||
                            name_is(name, {"size", "ksize", "r"})
                        ? "4"
                        : "32",
                    "it bounds a loop" + where};
        case ScalarRole::stride: return {"1", "it scales an index" + where};
        case ScalarRole::shift: return {"1", "it is a shift" + where};
        case ScalarRole::divisor: return {"4", "it is a divisor" + where};
        case ScalarRole::margin: return {"1", "work-items below it write nothing" + where};
        case ScalarRole::offset: return {"0", "it is added to an index" + where};
        case ScalarRole::flag: return {"1", "it is a switch" + where};
        default: return {"3", "it reaches no index, guard or loop, so any value serves"};
    }
}

std::vector<std::string> Draft::alternatives() const {
    std::vector<std::string> values{"global.x", "0", "1", "4", "16", "64", "256"};
    if (uses_->sees_groups) values.insert(values.end(), {"local.x", "2*local.x"});
    if (range.dimensions > 1) values.insert(values.begin() + 1, {"global.y", "global.size"});
    return values;
}

Guess Draft::guess_range() const {
    const auto open_axes = std::ranges::count(sides_from_scalars_, "");
    if (open_axes == range.dimensions && !fixes_groups())
        return {to_string(range),
                fmt::format("the kernel uses ids in {}; this keeps the device busy without a long wait",
                            counted(uses_->dimensions, "dimension"))};
    std::vector<std::string> sides = sides_from_scalars_;
    for (int axis = 0; axis < range.dimensions; ++axis) {
        const std::string local = fmt::format("local.{}", axis_names[axis]);
        if (sides[axis].empty()) sides[axis] = std::to_string(range[axis]);
        if (has_axis(uses_->task_axes, axis)) sides[axis] += "*" + local;
        if (has_axis(one_group_axes, axis)) sides[axis] = local;
    }
    const char* reason = "each group does one task, so the number of groups stays the same";
    if (open_axes < range.dimensions) reason = "it follows the sizes that you set, and otherwise keeps the device busy";
    if (open_axes == 0) reason = "it follows the sizes that you set";
    if (one_group_axes != 0) reason = "a second group would repeat the first";
    return {join(sides, ", "), reason};
}

Guess Draft::guess_part(std::size_t argument, const Member& member, i64 component) const {
    const auto knob = std::ranges::find_if(knobs, [&](const Knob& each) {
        return std::cmp_equal(each.use.argument, argument) && each.use.offset == member.offset_of(component);
    });
    if (knob != knobs.end()) return knob->guess;
    if (!is_real(member.scalar)) return {"1", "it is not used"};
    const std::string& name = member.name.empty() ? kernel_->arguments[argument].name : member.name;
    if (name_suggests(name, {"min", "low"})) return {"0.125", "it is a coefficient, named as a lower limit"};
    if (name_suggests(name, {"max", "high"})) return {"0.875", "it is a coefficient, named as an upper limit"};
    if (name_is(name, {"dt"}) || name_suggests(name, {"delta", "eps", "step", "rate"}))
        return {"0.01", "it is a coefficient, named as a small one"};
    return {"0.5", "it is a coefficient"};
}

Guess Draft::guess_member(std::size_t argument, const Member& member) const {
    if (const std::string* const own =
            find_text(given_->arguments, kernel_->name, kernel_->arguments[argument].name + "." + member.name))
        return {*own, ""};
    Guess guess = guess_part(argument, member, 0);
    std::vector<std::string> parts(member.count);
    for (i64 component = 0; component < member.count; ++component)
        parts[component] = guess_part(argument, member, component).text;
    if (std::ranges::count(parts, parts[0]) != member.count) guess.text = "{" + join(parts, ", ") + "}";
    return guess;
}

Guess Draft::guess_value(std::size_t argument) const {
    const Layout& layout = kernel_->arguments[argument].layout;
    if (!layout.is_struct()) return guess_member(argument, layout.members[0]);
    std::vector<std::string> items;
    for (const Member& member : layout.members)
        items.push_back(member.name + "=" + guess_member(argument, member).text);
    return {items.empty() ? "0" : "{" + join(items, ", ") + "}", "each member is guessed from its use"};
}

/// Its text is the operands that follow the length, as in "random(0, 2)".
Guess Draft::guess_data(const DataUse& use, Scalar scalar, bool worst_indices) const {
    const std::string where = at_line(use.line);
    const bool is_narrow = size_of(scalar) < 4;
    if (use.role >= DataRole::target && !is_narrow) {
        if (use.role == DataRole::target)
            return {"ramp(1)", "each says where a result goes" + where + ", so no two are the same"};
        if (use.role == DataRole::loop_end)
            return {fmt::format("ramp({0}, {0})", row_elements), "each ends a loop" + where + ", so they ascend"};
        return {fmt::format("ramp({})", row_elements), "each starts a loop" + where + ", so they ascend"};
    }
    if (use.role == DataRole::flag) {
        // In an unsigned type, a negative constant is a large one.
        const bool fits =
            use.lowest_flag + 1 <= highest_of(scalar) && (use.lowest_flag >= 0 || is_signed_integer(scalar));
        const i64 lowest = fits ? use.lowest_flag : 0;
        return {fmt::format("random({}, {})", lowest, lowest + 2), "each is a switch" + where};
    }
    if (use.role == DataRole::divisor) return {"random(1, 100)", "each is a divisor" + where + ", so none is 0"};
    if (use.role == DataRole::count)
        return {fmt::format("random({}, {})", worst_indices ? row_elements : 1, row_elements + 1),
                "each is a loop's length" + where};
    std::string limit = use.indexes_small_table ? std::to_string(small_index_limit) : index_limit;
    if (is_narrow && !use.indexes_small_table) limit = fmt::format("min({}, {})", limit, highest_of(scalar) + 1);
    return {fmt::format("random({}, {})", worst_indices ? limit + "-1" : "0", limit),
            "each is an index" + where + ", so they stay in range"};
}

Guess Draft::guess_buffer(std::size_t argument, bool worst_indices) const {
    const Argument& declared = kernel_->arguments[argument];
    const Layout& layout = declared.layout;
    const BufferUse& use = uses_->buffers.at(argument);
    const bool has_ramp =
        std::ranges::any_of(use.data, [](const DataUse& each) { return each.role >= DataRole::target; });
    const Guess endless{
        std::to_string(has_ramp ? highest_of(Scalar::int32) / row_elements : endless_bytes / layout.size)};
    const Guess length = lengths.contains(declared.name) ? lengths.at(declared.name) : endless;
    if (declared.kind == ArgumentKind::local) return {"local(" + length.text + ")", length.reason};
    if (!use.is_read || (use.has_atomics && use.data.empty()))
        return {"zeros(" + length.text + ")", (declared.written ? "it is an output; " : "") + length.reason};

    std::vector<std::string> members;
    Guess data{"random()"};
    for (const Member& member : layout.members) {
        const auto is_in_member = [&](i64 offset) { return member_at(layout, offset) == &member; };
        const auto role = std::ranges::find_if(use.data, is_in_member, &DataUse::offset);
        if (std::ranges::any_of(knobs, [&](const Knob& each) {
                return std::cmp_equal(each.use.argument, argument) && is_in_member(each.use.offset);
            })) {
            data = guess_member(argument, member);
            if (!layout.is_struct())
                return {fmt::format("fill({}, {})", length.text, data.text), data.reason + "; " + length.reason};
        } else if (role != use.data.end() && !is_real(member.scalar)) {
            data = guess_data(*role, member.scalar, worst_indices);
        } else {
            continue;
        }
        members.push_back(member.name + "=" + data.text);
    }
    const std::string reason = data.reason.empty() ? length.reason : data.reason + "; " + length.reason;
    if (layout.is_struct() && !members.empty())
        return {fmt::format("members({}, {})", length.text, join(members, ", ")), reason};
    const auto open = data.text.find('(') + 1;
    return {data.text.substr(0, open) + length.text + (data.text[open] == ')' ? "" : ", ") + data.text.substr(open),
            reason};
}

Guess Draft::guess_image(std::size_t argument) const {
    const std::string& function = uses_->buffers.at(argument).image_function;
    const int dimensions = kernel_->arguments[argument].image_dimensions();
    std::vector<std::string> operands;
    for (int axis = 0; axis < dimensions; ++axis) {
        const std::string side =
            fmt::format("{}global.{}", image_scale == 1 ? "" : fmt::format("{}*", image_scale), axis_names[axis]);
        operands.push_back(axis < range.dimensions ? side : (axis == 1 ? "256" : "16"));
    }
    const char* channel = function.ends_with("i") ? "int32" : "float";
    if (function.ends_with("ui")) channel = "uint8";
    return {fmt::format("image({}, rgba, {})", join(operands, ", "), channel),
            "it covers what the work-items reach" + (function.empty() ? "" : ", in a format for " + function)};
}

Guess Draft::guess_argument(std::size_t argument, bool worst_indices) const {
    switch (kernel_->arguments[argument].kind) {
        case ArgumentKind::value: return guess_value(argument);
        case ArgumentKind::image: return guess_image(argument);
        case ArgumentKind::sampler:
            return {"sampler(nearest, clamp_to_edge)", "it is valid for every image and coordinate"};
        case ArgumentKind::unsupported: return {"0"};
        default: return guess_buffer(argument, worst_indices);
    }
}

Experiment Draft::experiment(bool worst_indices) const {
    Experiment filled = *given_;
    if (filled.global.empty()) filled.global = guess_range().text;
    for (std::size_t i = 0; i < kernel_->arguments.size(); ++i)
        if (const std::string& name = kernel_->arguments[i].name; !is_given(name))
            filled.arguments[name] = guess_argument(i, worst_indices).text;
    return filled;
}

std::map<std::string, Guess> Draft::guesses() const {
    std::map<std::string, Guess> all;
    if (given_->global.empty()) all[range_key] = guess_range();
    for (std::size_t i = 0; i < kernel_->arguments.size(); ++i) {
        const Argument& argument = kernel_->arguments[i];
        if (is_given(argument.name)) continue;
        all[argument.name] = guess_argument(i, false);
        if (argument.kind == ArgumentKind::value && argument.layout.is_struct())
            for (const Member& member : argument.layout.members)
                all[argument.name + "." + member.name] = guess_member(i, member);
    }
    return all;
}

}  // namespace wgx
