#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/error.hpp"

namespace wgx {

using i64 = std::int64_t;
using u64 = std::uint64_t;

inline i64 checked_add(i64 a, i64 b) {
    i64 sum = 0;
    if (__builtin_add_overflow(a, b, &sum)) throw InputError("{} + {} overflows 64 bits; use smaller values", a, b);
    return sum;
}

inline i64 checked_subtract(i64 a, i64 b) {
    i64 difference = 0;
    if (__builtin_sub_overflow(a, b, &difference))
        throw InputError("{} - {} overflows 64 bits; use smaller values", a, b);
    return difference;
}

inline i64 checked_multiply(i64 a, i64 b) {
    i64 product = 0;
    if (__builtin_mul_overflow(a, b, &product)) throw InputError("{} * {} overflows 64 bits; use smaller values", a, b);
    return product;
}

/// `divisor` must be positive.
constexpr i64 ceil_div(i64 value, i64 divisor) {
    return value / divisor + (value % divisor > 0 ? 1 : 0);
}

inline i64 round_up(i64 value, i64 multiple) {
    return checked_multiply(ceil_div(value, multiple), multiple);
}

constexpr bool is_power_of_two(i64 value) {
    return value > 0 && (value & (value - 1)) == 0;
}

constexpr double ratio(i64 numerator, i64 denominator) {
    return denominator == 0 ? 0 : static_cast<double>(numerator) / static_cast<double>(denominator);
}

/// A well-mixed function of its input (the SplitMix64 finaliser), the basis of all seeded data.
constexpr u64 scramble(u64 value) {
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebULL;
    return value ^ (value >> 31U);
}

}  // namespace wgx
