#include "core/inference/length_guess.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "core/base/text.hpp"

namespace wgx {
namespace {

/// A varied problem may break a rule that the kernel assumes, such as being square, and is then left out.
FittedLength fit_what_agrees(const std::vector<std::string>& names, std::vector<LengthSample> samples,
                             std::size_t essential) {
    FittedLength fitted = fit_length(names, samples);
    while (fitted.slack > 1.05 && samples.size() > essential) {
        samples.pop_back();
        const FittedLength looser = fit_length(names, samples);
        if (fitted.slack > 1.3 || (looser.slack == 1 && samples.size() > essential)) fitted = looser;
    }
    return fitted;
}

}  // namespace

Guess guess_length(const Argument& buffer, const BufferUse& use, const std::vector<LengthSample>& samples,
                   std::size_t essential, const LengthContext& context) {
    const bool is_global = buffer.kind == ArgumentKind::buffer && !buffer.in_constant_memory;
    if (use.indexed_by_counter && is_global)
        return {"4*global.size", "a counter hands out its places, so it has room for four from each work-item"};
    if (samples[0].elements == 0) return {is_global ? "global.size" : "256", "trial runs did not reach it"};

    FittedLength fitted = fit_what_agrees(context.names, samples, essential);
    // A buffer's length follows the local size only if it was seen to, and exactly: otherwise sizes would get other
    // data.
    const bool varies = std::ranges::any_of(std::span(samples).first(essential), [&](const LengthSample& each) {
        return each.elements != samples[0].elements;
    });
    if (!context.fixes_groups && !use.written_per_group && buffer.kind == ArgumentKind::buffer &&
        (!varies || fitted.slack > 1.01)) {
        std::vector<std::string> fixed = context.names;
        std::erase_if(
            fixed, [](const std::string& name) { return name.starts_with("local.") || name.starts_with("groups."); });
        fitted = fit_what_agrees(fixed, samples, essential);
        if (varies && is_global && !fitted.expression.ends_with("global.size"))
            return {fmt::format("max({}, global.size)", fitted.expression),
                    "trial runs reached it unevenly, so it has room to spare"};
    }
    if (use.indexed_by_data && samples[0].elements < 256 && parse_number<i64>(fitted.expression))
        return {"256", "data chooses its addresses, so it has room for any byte's value"};
    // Trial runs see only a sample of a hash's values, and miss the last few.
    if (const auto length = parse_number<u64>(fitted.expression);
        length && use.indexed_by_data && is_global && buffer.written && !std::has_single_bit(*length))
        return {std::to_string(std::bit_ceil(*length)),
                "data chooses its addresses, so it is rounded up to a power of two"};
    if (use.indexed_by_data && is_global && fitted.slack > 1 && !context.has_integer_indices)
        return {"2*(" + fitted.expression + ")",
                "data chooses its addresses, so it is twice as long as trial runs reached"};
    return {fitted.expression, "its length is the furthest address that trial runs reached"};
}

}  // namespace wgx
