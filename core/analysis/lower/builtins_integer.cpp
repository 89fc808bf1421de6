#include <algorithm>

#include "core/analysis/lower/builtins.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

__extension__ using UnsignedWide = unsigned __int128;

/// Its result is cut to the width of the call's.
using IntegerFunction = Wide (*)(IntegerType, Wide, Wide, Wide);

Wide magnitude(Wide x) {
    return x < 0 ? -x : x;
}

Wide high_half_of_product(IntegerType t, Wide x, Wide y) {
    return t.is_signed ? (x * y) >> t.bits
                       : static_cast<Wide>((static_cast<UnsignedWide>(x) * static_cast<UnsignedWide>(y)) >> t.bits);
}

/// Exact, except that a product too large for Wide comes out as some value above any ulong.
Wide capped_product(IntegerType t, Wide x, Wide y) {
    return !t.is_signed && high_half_of_product(t, x, y) != 0 ? t.highest() + 1 : x * y;
}

/// The top half of `high` and `low`, side by side, after a shift to the left.
Wide funnel_left(IntegerType t, Wide high, Wide low, Wide by) {
    const auto shift = static_cast<int>(t.wrap(by) % t.bits);
    return shift == 0 ? high : Wide{(t.wrap(high) << shift) | (t.wrap(low) >> (t.bits - shift))};
}

Wide reversed(IntegerType t, Wide x, int piece_bits) {
    u64 result = 0;
    for (int at = 0; at < t.bits; at += piece_bits)
        result = (result << piece_bits) | ((t.wrap(x) >> at) & low_bits(piece_bits));
    return result;
}

const std::map<std::string, IntegerFunction>& integer_functions() {
    using T = IntegerType;
    static const std::map<std::string, IntegerFunction> table{
        {"abs", [](T, Wide x, Wide, Wide) { return magnitude(x); }},
        {"abs_diff", [](T, Wide x, Wide y, Wide) { return magnitude(x - y); }},
        {"add_sat", [](T t, Wide x, Wide y, Wide) { return t.saturate(x + y); }},
        {"sub_sat", [](T t, Wide x, Wide y, Wide) { return t.saturate(x - y); }},
        {"hadd", [](T, Wide x, Wide y, Wide) { return (x + y) >> 1; }},
        {"rhadd", [](T, Wide x, Wide y, Wide) { return (x + y + 1) >> 1; }},
        {"min", [](T, Wide x, Wide y, Wide) { return std::min(x, y); }},
        {"max", [](T, Wide x, Wide y, Wide) { return std::max(x, y); }},
        {"cmp", [](T, Wide x, Wide y, Wide) { return Wide{x > y ? 1 : 0} - Wide{x < y ? 1 : 0}; }},
        {"clamp", [](T, Wide x, Wide low, Wide high) { return std::min(std::max(x, low), high); }},
        {"clz", [](T t, Wide x, Wide, Wide) { return Wide{std::countl_zero(t.wrap(x)) - (64 - t.bits)}; }},
        {"ctz", [](T t, Wide x, Wide, Wide) { return Wide{std::min(t.bits, std::countr_zero(t.wrap(x)))}; }},
        {"popcount", [](T t, Wide x, Wide, Wide) { return Wide{std::popcount(t.wrap(x))}; }},
        {"mul_hi", [](T t, Wide x, Wide y, Wide) { return high_half_of_product(t, x, y); }},
        {"mad_hi", [](T t, Wide x, Wide y, Wide z) { return high_half_of_product(t, x, y) + z; }},
        {"mad_sat", [](T t, Wide x, Wide y, Wide z) { return t.saturate(capped_product(t, x, y) + z); }},
        {"mul24", [](T, Wide x, Wide y, Wide) { return x * y; }},
        {"mad24", [](T, Wide x, Wide y, Wide z) { return x * y + z; }},
        {"upsample", [](T t, Wide high, Wide low, Wide) { return high * (Wide{1} << t.bits) + t.wrap(low); }},
        {"rotate", [](T t, Wide x, Wide by, Wide) { return funnel_left(t, x, x, by); }},
        {"fshl", funnel_left},
        {"fshr",
         [](T t, Wide high, Wide low, Wide by) {
             return t.wrap(by) % t.bits == 0 ? low : funnel_left(t, high, low, t.bits - t.wrap(by) % t.bits);
         }},
        {"bswap", [](T t, Wide x, Wide, Wide) { return reversed(t, x, 8); }},
        {"bitreverse", [](T t, Wide x, Wide, Wide) { return reversed(t, x, 1); }}};
    return table;
}

Slots lower_with_overflow(const Call& call, IntegerType type, char operation) {
    const auto exact = [=](u64 a, u64 b) {
        if (operation == 'm') return capped_product(type, type.widen(a), type.widen(b));
        return operation == 'a' ? type.widen(a) + type.widen(b) : type.widen(a) - type.widen(b);
    };
    const std::size_t count = call.arguments[0].size();
    return call.each([&](std::size_t i) {
        return call.out.map(
            [=](u64 a, u64 b) -> u64 {
                if (i >= count) return type.saturate(exact(a, b)) != exact(a, b) ? 1 : 0;
                return type.wrap(operation == 'm' ? Wide{a * b} : exact(a, b));
            },
            call.at(0, i), call.at(1, i));
    });
}

}  // namespace

std::optional<Slots> lower_integer_builtin(const Call& call) {
    if (call.arguments.empty() || call.takes_reals() || call.bits() > 64) return std::nullopt;
    std::string name = call.name;
    IntegerType type = call.integer_type();
    if (name.starts_with("llvm.")) {
        // An intrinsic's name carries the sign, as in llvm.umax and llvm.sadd.sat.
        static const std::map<std::string, std::string> renamed{
            {"ctlz", "clz"}, {"cttz", "ctz"}, {"ctpop", "popcount"}};
        name = replace_all(name.substr(5), ".", "_");
        type.is_signed = name[0] != 'u';
        if (name[0] == 'u' || name[0] == 's') name.erase(0, 1);
        if (name.ends_with("_with_overflow")) return lower_with_overflow(call, type, name[0]);
        if (renamed.contains(name)) name = renamed.at(name);
    }
    const auto found = integer_functions().find(name);
    if (found == integer_functions().end()) return std::nullopt;
    const std::size_t last = call.arguments.size() - 1;
    return call.each([&](std::size_t i) {
        return call.out.map(
            [type, function = found->second, mask = low_bits(call.result_bits())](u64 x, u64 y, u64 z) {
                return static_cast<u64>(function(type, type.widen(x), type.widen(y), type.widen(z))) & mask;
            },
            call.at(0, i), call.at(std::min<std::size_t>(1, last), i), call.at(last, i));
    });
}

}  // namespace wgx
