#pragma once

#include <bit>

#include "core/experiment/arguments/scalar.hpp"

/// The interpreter holds every scalar in 64 bits: an integer zero-extended, and a float as its own bits.
namespace wgx {

constexpr u64 low_bits(int bits) {
    return bits >= 64 ? ~u64{0} : (u64{1} << bits) - 1;
}

constexpr i64 sign_extended(u64 value, int bits) {
    return static_cast<i64>(value << (64 - bits)) >> (64 - bits);
}

inline double real_from_bits(u64 value, int bits) {
    if (bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(value));
    return bits == 64 ? std::bit_cast<double>(value) : half_to_float(static_cast<std::uint16_t>(value));
}

inline u64 bits_of_real(double value, int bits) {
    if (bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return bits == 64 ? std::bit_cast<u64>(value) : to_half(value);
}

/// Holds any 64-bit value, signed or not, and any product of two signed ones.
__extension__ using Wide = __int128;

/// How to read an integer's bits.
struct IntegerType {
    int bits = 32;
    bool is_signed = true;

    constexpr Wide widen(u64 value) const { return is_signed ? Wide{sign_extended(value, bits)} : Wide{value}; }
    constexpr Wide highest() const { return low_bits(is_signed ? bits - 1 : bits); }
    constexpr Wide lowest() const { return is_signed ? -highest() - 1 : 0; }
    constexpr u64 wrap(Wide value) const { return static_cast<u64>(value) & low_bits(bits); }
    constexpr Wide saturate(Wide value) const { return std::max(lowest(), std::min(highest(), value)); }

    /// Truncates and saturates, with NaN as 0, as GPUs do.
    constexpr u64 from_real(double value) const {
        if (value > -0x1p63 && value < 0x1p63) return wrap(saturate(static_cast<i64>(value)));
        if (value >= 0x1p63) return wrap(value < 0x1p64 ? saturate(static_cast<u64>(value)) : highest());
        return value < 0 ? wrap(lowest()) : 0;
    }
};

/// A pointer is its region's number above an offset that starts in mid-range, so that it can go either way.
inline constexpr int region_shift = 48;
inline constexpr i64 offset_bias = i64{1} << (region_shift - 1);

constexpr u64 pointer_to(std::size_t region) {
    return (u64{region} << region_shift) + offset_bias;
}

constexpr std::size_t region_of(u64 pointer) {
    return pointer >> region_shift;
}

constexpr i64 offset_of(u64 pointer) {
    return static_cast<i64>(pointer & low_bits(region_shift)) - offset_bias;
}

}  // namespace wgx
