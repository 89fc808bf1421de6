#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/analysis/lower/builtins.hpp"

namespace wgx {
namespace {

using std::numbers::pi;
using Unary = double (*)(double);
using Binary = double (*)(double, double);
using Ternary = double (*)(double, double, double);

/// The fast and half-precision forms, and LLVM's intrinsics, are all computed as the precise builtin.
std::string precise_name(std::string name) {
    for (const std::string_view prefix : {"native_", "half_", "fast_", "llvm."})
        if (name.starts_with(prefix)) name.erase(0, prefix.size());
    return name;
}

const std::map<std::string, Unary>& unary_functions() {
    static const std::map<std::string, Unary> table{
        {"acos", ::acos},
        {"acosh", ::acosh},
        {"asin", ::asin},
        {"asinh", ::asinh},
        {"atan", ::atan},
        {"atanh", ::atanh},
        {"cbrt", ::cbrt},
        {"ceil", ::ceil},
        {"cos", ::cos},
        {"cosh", ::cosh},
        {"erf", ::erf},
        {"erfc", ::erfc},
        {"exp", ::exp},
        {"exp2", ::exp2},
        {"exp10", ::exp10},
        {"expm1", ::expm1},
        {"fabs", ::fabs},
        {"floor", ::floor},
        {"lgamma", ::lgamma},
        {"log", ::log},
        {"log2", ::log2},
        {"log10", ::log10},
        {"log1p", ::log1p},
        {"logb", ::logb},
        {"rint", ::rint},
        {"nearbyint", ::rint},
        {"round", ::round},
        {"sin", ::sin},
        {"sinh", ::sinh},
        {"sqrt", ::sqrt},
        {"tan", ::tan},
        {"tanh", ::tanh},
        {"tgamma", ::tgamma},
        {"trunc", ::trunc},
        {"acospi", [](double x) { return std::acos(x) / pi; }},
        {"asinpi", [](double x) { return std::asin(x) / pi; }},
        {"atanpi", [](double x) { return std::atan(x) / pi; }},
        {"cospi", [](double x) { return std::cos(pi * std::fmod(x, 2)); }},
        {"sinpi", [](double x) { return std::sin(pi * std::fmod(x, 2)); }},
        {"tanpi", [](double x) { return std::tan(pi * std::fmod(x, 1)); }},
        {"rsqrt", [](double x) { return 1 / std::sqrt(x); }},
        {"recip", [](double x) { return 1 / x; }},
        {"degrees", [](double x) { return x * (180 / pi); }},
        {"radians", [](double x) { return x * (pi / 180); }},
        {"sign", [](double x) { return std::isnan(x) ? 0 : std::copysign(x == 0 ? 0 : 1, x); }}};
    return table;
}

const std::map<std::string, Binary>& binary_functions() {
    static const std::map<std::string, Binary> table{
        {"atan2", ::atan2},
        {"copysign", ::copysign},
        {"fdim", ::fdim},
        {"fmax", ::fmax},
        {"max", ::fmax},
        {"maxnum", ::fmax},
        {"fmin", ::fmin},
        {"min", ::fmin},
        {"minnum", ::fmin},
        {"fmod", ::fmod},
        {"hypot", ::hypot},
        {"pow", ::pow},
        {"remainder", ::remainder},
        {"atan2pi", [](double y, double x) { return std::atan2(y, x) / pi; }},
        {"divide", [](double x, double y) { return x / y; }},
        {"powr", [](double x, double y) { return x < 0 ? std::nan("") : std::pow(x, y); }},
        {"maxmag",
         [](double x, double y) {
             return std::abs(x) == std::abs(y)
                        ? std::fmax(x, y)
                        : std::max(x, y, [](double a, double b) { return std::abs(a) < std::abs(b); });
         }},
        {"minmag",
         [](double x, double y) {
             return std::abs(x) == std::abs(y)
                        ? std::fmin(x, y)
                        : std::min(x, y, [](double a, double b) { return std::abs(a) < std::abs(b); });
         }},
        {"step", [](double edge, double x) { return x < edge ? 0.0 : 1.0; }},
        // The second operand of these three is an integer.
        {"pown", ::pow},
        {"ldexp", [](double x, double n) { return std::ldexp(x, static_cast<int>(n)); }},
        {"rootn", [](double x, double n) {
             return std::fmod(n, 2) != 0 ? std::copysign(std::pow(std::abs(x), 1 / n), x) : std::pow(x, 1 / n);
         }}};
    return table;
}

const std::map<std::string, Ternary>& ternary_functions() {
    static const std::map<std::string, Ternary> table{
        {"fma", ::fma},
        {"mad", ::fma},
        {"fmuladd", ::fma},
        {"clamp", [](double x, double low, double high) { return std::fmin(std::fmax(x, low), high); }},
        {"mix", [](double x, double y, double a) { return x + (y - x) * a; }},
        {"smoothstep", [](double low, double high, double x) {
             const double t = std::clamp((x - low) / (high - low), 0.0, 1.0);
             return t * t * (3 - 2 * t);
         }}};
    return table;
}

Slot emit_integer_result(const Call& call, Slot x, int (*function)(double)) {
    return call.out.map([=, bits = call.bits()](
                            u64 value) { return static_cast<std::uint32_t>(function(real_from_bits(value, bits))); },
                        x);
}

/// The functions that give a second result through a pointer, which is their last argument.
std::optional<Slots> lower_two_results(const Call& call, const std::string& name) {
    static const std::map<std::string, std::pair<Unary, Unary>> with_real{
        {"sincos", {::sin, ::cos}},
        {"modf", {[](double x) { return std::isinf(x) ? 0 : x - std::trunc(x); }, ::trunc}},
        {"fract", {[](double x) { return std::isinf(x) ? 0 : std::min(x - std::floor(x), 0x1.fffffep-1); }, ::floor}}};
    static const std::map<std::string, std::pair<Unary, int (*)(double)>> with_integer{
        {"frexp",
         {[](double x) { return std::isfinite(x) && x != 0 ? std::ldexp(x, -1 - std::ilogb(x)) : x; },
          [](double x) { return std::isfinite(x) && x != 0 ? std::ilogb(x) + 1 : 0; }}},
        {"lgamma_r", {::lgamma, [](double x) { return std::signbit(std::tgamma(x)) ? -1 : 1; }}}};
    const int bits = call.bits();
    const auto finish = [&](const Slots& first, const Slots& second, int second_bits) {
        call.out.store(call.arguments.back().at(0), packed_parts(second.size(), second_bits), second, second_bits / 8);
        return first;
    };
    const auto apply = [&](Unary function) {
        return call.each([&](std::size_t i) { return call.out.map_real(bits, function, call.at(0, i)); });
    };
    if (const auto found = with_real.find(name); found != with_real.end())
        return finish(apply(found->second.first), apply(found->second.second), bits);
    if (const auto found = with_integer.find(name); found != with_integer.end())
        return finish(apply(found->second.first), call.each([&](std::size_t i) {
            return emit_integer_result(call, call.at(0, i), found->second.second);
        }),
                      32);
    if (name != "remquo") return std::nullopt;
    const auto quotient = [bits](u64 x, u64 y) {
        const double a = real_from_bits(x, bits);
        const double b = real_from_bits(y, bits);
        return IntegerType{}.from_real(std::fmod(std::rint((a - std::remainder(a, b)) / b), 128));
    };
    return finish(call.each([&](std::size_t i) {
        return call.out.map_real(bits, Binary{::remainder}, call.at(0, i), call.at(1, i));
    }),
                  call.each([&](std::size_t i) { return call.out.map(quotient, call.at(0, i), call.at(1, i)); }), 32);
}

std::optional<Slots> lower_geometric(const Call& call, const std::string& name) {
    Emitter& out = call.out;
    const int bits = call.bits();
    const auto dot = [&](const Slots& a, const Slots& b) {
        Slot sum = out.constant(0);
        for (std::size_t i = 0; i < a.size(); ++i) sum = out.map_real(bits, Ternary{::fma}, a[i], b[i], sum);
        return sum;
    };
    const auto length = [&](const Slots& vector) {
        Slot total = out.constant(0);
        for (const Slot component : vector) total = out.map_real(bits, Binary{::hypot}, total, component);
        return total;
    };
    Slots first = call.arguments[0];
    if (name == "dot") return Slots{dot(first, call.arguments.at(1))};
    if (name == "length") return Slots{length(first)};
    if (name == "distance") {
        for (std::size_t i = 0; i < first.size(); ++i)
            first[i] = out.map_real(bits, std::minus<>{}, first[i], call.at(1, i));
        return Slots{length(first)};
    }
    if (name == "normalize")
        return call.each([&, size = length(first)](std::size_t i) {
            return out.map_real(
                bits, [](double x, double by) { return by == 0 ? x : x / by; }, first[i], size);
        });
    if (name != "cross") return std::nullopt;
    return call.each([&](std::size_t i) {
        const std::size_t next = (i + 1) % 3;
        const std::size_t last = (i + 2) % 3;
        return i == 3 ? out.constant(0)
                      : out.map_real(
                            bits, [](double a, double b, double c, double d) { return a * b - c * d; }, first[next],
                            call.at(1, last), first[last], call.at(1, next));
    });
}

std::optional<Slots> lower_relational(const Call& call, const std::string& name) {
    static const std::map<std::string, bool (*)(double, double)> tests{
        {"isequal", [](double x, double y) { return x == y; }},
        {"isnotequal", [](double x, double y) { return x != y; }},
        {"isgreater", [](double x, double y) { return x > y; }},
        {"isgreaterequal", [](double x, double y) { return x >= y; }},
        {"isless", [](double x, double y) { return x < y; }},
        {"islessequal", [](double x, double y) { return x <= y; }},
        {"islessgreater", [](double x, double y) { return std::islessgreater(x, y); }},
        {"isordered", [](double x, double y) { return !std::isunordered(x, y); }},
        {"isunordered", [](double x, double y) { return std::isunordered(x, y); }},
        {"isfinite", [](double x, double) { return std::isfinite(x); }},
        {"isinf", [](double x, double) { return std::isinf(x); }},
        {"isnan", [](double x, double) { return std::isnan(x); }},
        {"signbit", [](double x, double) { return std::signbit(x); }},
        {"isnormal", [](double x, double smallest) { return std::isfinite(x) && std::abs(x) >= smallest; }}};
    const auto found = tests.find(name);
    if (found == tests.end()) return std::nullopt;
    const int bits = call.bits();
    const u64 yes = call.result_count() > 1 ? low_bits(call.result_bits()) : 1;
    const Slot smallest_normal = call.out.constant(u64{1} << (bits == 64 ? 52 : 10 + 13 * (bits / 32)));
    return call.each([&](std::size_t i) {
        return call.out.map(
            [=, test = found->second](u64 x, u64 y) {
                return test(real_from_bits(x, bits), real_from_bits(y, bits)) ? yes : 0;
            },
            call.at(0, i), call.arguments.size() > 1 ? call.at(1, i) : smallest_normal);
    });
}

u64 next_after(u64 from, u64 towards, int bits) {
    const double x = real_from_bits(from, bits);
    const double y = real_from_bits(towards, bits);
    if (x == y || std::isunordered(x, y)) return std::isnan(x) ? from : towards;
    if (x == 0) return bits_of_real(std::copysign(0.0, y), bits) + 1;
    return (x < y) == (x > 0) ? from + 1 : from - 1;
}

}  // namespace

char rounding_mode(const std::string& name) {
    const auto suffix = name.find("_rt");
    return suffix == std::string::npos ? 'e' : name[suffix + 3];
}

u64 rounded_bits(long double value, int bits, char mode) {
    const u64 nearest =
        bits == 32 ? bits_of_real(static_cast<float>(value), bits) : bits_of_real(static_cast<double>(value), bits);
    const long double got = real_from_bits(nearest, bits);
    const bool too_high = got > value && (mode == 'n' || (mode == 'z' && value > 0));
    const bool too_low = got < value && (mode == 'p' || (mode == 'z' && value < 0));
    return too_high || too_low ? next_after(nearest, bits_of_real(too_high ? -INFINITY : INFINITY, bits), bits)
                               : nearest;
}

std::optional<Slots> lower_math_builtin(const Call& call) {
    const std::string name = precise_name(call.name);
    Emitter& out = call.out;
    if (name == "nan")
        return call.each([&](std::size_t) { return out.constant(bits_of_real(NAN, call.result_bits())); });
    if (!call.takes_reals()) return std::nullopt;
    const int bits = call.bits();
    if (const auto found = unary_functions().find(name); found != unary_functions().end())
        return call.each([&](std::size_t i) { return out.map_real(bits, found->second, call.at(0, i)); });
    if (const auto found = binary_functions().find(name); found != binary_functions().end())
        return call.each([&](std::size_t i) {
            if (is_real_type(call.type(1))) return out.map_real(bits, found->second, call.at(0, i), call.at(1, i));
            return out.map(
                [bits, function = found->second](u64 x, u64 n) {
                    return bits_of_real(function(real_from_bits(x, bits), static_cast<int>(n)), bits);
                },
                call.at(0, i), call.at(1, i));
        });
    if (const auto found = ternary_functions().find(name); found != ternary_functions().end())
        return call.each([&](std::size_t i) {
            // The commonest call by far. A double holds the product of two floats exactly, so it needs no library.
            if (bits == 32 && found->second == Ternary{::fma})
                return out.map_real(
                    bits, [](double a, double b, double c) { return a * b + c; }, call.at(0, i), call.at(1, i),
                    call.at(2, i));
            return out.map_real(bits, found->second, call.at(0, i), call.at(1, i), call.at(2, i));
        });
    if (name == "nextafter")
        return call.each([&](std::size_t i) {
            return out.map([bits](u64 x, u64 y) { return next_after(x, y, bits); }, call.at(0, i), call.at(1, i));
        });
    if (name == "ilogb")
        return call.each([&](std::size_t i) { return emit_integer_result(call, call.at(0, i), ::ilogb); });
    for (const auto family : {lower_two_results, lower_geometric, lower_relational})
        if (auto result = family(call, name)) return result;
    return std::nullopt;
}

}  // namespace wgx
