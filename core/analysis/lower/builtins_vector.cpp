#include <cmath>

#include "core/analysis/lower/builtins.hpp"

namespace wgx {
namespace {

double rounded_to_whole(double value, char mode) {
    if (mode == 'e') return std::rint(value);
    if (mode == 'z') return std::trunc(value);
    return mode == 'p' ? std::ceil(value) : std::floor(value);
}

Slot emit_conversion(const Call& call, Slot value) {
    const IntegerType from = call.integer_type();
    const IntegerType to{call.result_bits(), !call.name.starts_with("convert_u")};
    const char mode = rounding_mode(call.name);
    if (is_real_type(call.result_type()))
        return call.out.map(
            [=, from_real = call.takes_reals()](u64 x) {
                return rounded_bits(from_real ? real_from_bits(x, from.bits) : static_cast<long double>(from.widen(x)),
                                    to.bits, mode);
            },
            value);
    if (call.takes_reals())
        return call.out.map([=, whole = call.name.find("_rt") == std::string::npos ? 'z' : mode](
                                u64 x) { return to.from_real(rounded_to_whole(real_from_bits(x, from.bits), whole)); },
                            value);
    return call.out.map([=, saturates = call.name.find("_sat") != std::string::npos](
                            u64 x) { return to.wrap(saturates ? to.saturate(from.widen(x)) : from.widen(x)); },
                        value);
}

}  // namespace

std::optional<Slots> lower_vector_builtin(const Call& call) {
    const std::string& name = call.name;
    Emitter& out = call.out;
    if (name.starts_with("convert_"))
        return call.each([&](std::size_t i) { return emit_conversion(call, call.at(0, i)); });
    if (name == "any" || name == "all") {
        const bool all = name == "all";
        Slot result = out.constant(all ? 1 : 0);
        for (const Slot component : call.arguments.at(0))
            result = out.map([all, top = call.bits() - 1](
                                 u64 so_far, u64 x) { return all ? so_far & (x >> top) : so_far | (x >> top); },
                             result, component);
        return Slots{result};
    }
    if (name == "select") {
        // A vector chooses by each component's top bit, and a scalar by any bit.
        const int ignored = call.result_count() > 1 ? call.bits(2) - 1 : 0;
        return call.each([&](std::size_t i) {
            return out.map([ignored](u64 a, u64 b, u64 c) { return c >> ignored != 0 ? b : a; }, call.at(0, i),
                           call.at(1, i), call.at(2, i));
        });
    }
    if (name == "bitselect")
        return call.each([&](std::size_t i) {
            return out.map([](u64 a, u64 b, u64 c) { return (a & ~c) | (b & c); }, call.at(0, i), call.at(1, i),
                           call.at(2, i));
        });
    if (name != "shuffle" && name != "shuffle2") return std::nullopt;
    Slots choices = call.arguments.at(0);
    if (name == "shuffle2") choices.insert(choices.end(), call.arguments.at(1).begin(), call.arguments[1].end());
    return call.each([&](std::size_t i) { return emit_pick(out, choices, call.arguments.back().at(i)); });
}

}  // namespace wgx
