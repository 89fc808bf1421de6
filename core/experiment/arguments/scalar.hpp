#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/fields.hpp"
#include "core/expression/expression.hpp"

namespace wgx {

enum class Scalar : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, half, float32, float64 };

constexpr auto enum_names(Scalar /*tag*/) {
    return std::array{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"};
}

constexpr bool is_real(Scalar scalar) {
    return scalar >= Scalar::half;
}

constexpr bool is_signed_integer(Scalar scalar) {
    return !is_real(scalar) && static_cast<int>(scalar) % 2 == 0;
}

constexpr int size_of(Scalar scalar) {
    return is_real(scalar) ? 2 << (static_cast<int>(scalar) - static_cast<int>(Scalar::half))
                           : 1 << (static_cast<int>(scalar) / 2);
}

Scalar integer_scalar(int bytes, bool is_signed);
Scalar real_scalar(int bytes);

float half_to_float(std::uint16_t bits);
/// Rounds to the nearest, ties to even.
std::uint16_t to_half(double value);

/// A ulong of 2^63 or more comes back as its two's complement.
Number load_scalar(Scalar scalar, const std::byte* from);

/// Converts as C does, with no check.
void store_scalar(Scalar scalar, const Number& value, std::byte* to);

/// Throws InputError unless `scalar` can hold `value`.
void require_fit(Scalar scalar, const Number& value);

}  // namespace wgx
