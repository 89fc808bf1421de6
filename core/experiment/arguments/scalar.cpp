#include "core/experiment/arguments/scalar.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace wgx {
namespace {

static_assert(std::endian::native == std::endian::little, "scalars are stored by their low bytes");

template <class T>
T read_as(const std::byte* from) {
    T value{};
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
void write_as(T value, std::byte* to) {
    std::memcpy(to, &value, sizeof value);
}

}  // namespace

Scalar integer_scalar(int bytes, bool is_signed) {
    return static_cast<Scalar>(2 * std::countr_zero(static_cast<unsigned>(bytes)) + (is_signed ? 0 : 1));
}

Scalar real_scalar(int bytes) {
    if (bytes == 2) return Scalar::half;
    return bytes == 4 ? Scalar::float32 : Scalar::float64;
}

float half_to_float(std::uint16_t bits) {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    float magnitude = std::ldexp(static_cast<float>(exponent == 0 ? 2 * fraction : fraction + 1024), exponent - 25);
    if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::uint16_t to_half(double value) {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    const double magnitude = std::abs(value);
    if (std::isnan(value)) return 0x7e00;
    if (magnitude >= 65520) return static_cast<std::uint16_t>(sign | 0x7c00);
    const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
    const auto steps = static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
    return static_cast<std::uint16_t>(sign | (((exponent + 14) << 10) + steps));
}

Number load_scalar(Scalar scalar, const std::byte* from) {
    switch (scalar) {
        case Scalar::int8: return i64{read_as<std::int8_t>(from)};
        case Scalar::uint8: return i64{read_as<std::uint8_t>(from)};
        case Scalar::int16: return i64{read_as<std::int16_t>(from)};
        case Scalar::uint16: return i64{read_as<std::uint16_t>(from)};
        case Scalar::int32: return i64{read_as<std::int32_t>(from)};
        case Scalar::uint32: return i64{read_as<std::uint32_t>(from)};
        case Scalar::half: return double{half_to_float(read_as<std::uint16_t>(from))};
        case Scalar::float32: return double{read_as<float>(from)};
        case Scalar::float64: return read_as<double>(from);
        default: return read_as<i64>(from);
    }
}

void store_scalar(Scalar scalar, const Number& value, std::byte* to) {
    if (scalar == Scalar::half) return write_as(to_half(as_real(value)), to);
    if (scalar == Scalar::float32) return write_as(static_cast<float>(as_real(value)), to);
    if (scalar == Scalar::float64) return write_as(as_real(value), to);
    const i64 whole = std::visit([](auto each) { return static_cast<i64>(each); }, value);
    std::memcpy(to, &whole, size_of(scalar));
}

void require_fit(Scalar scalar, const Number& value) {
    if (is_real(scalar)) {
        const double largest = scalar == Scalar::half ? 65504 : double{std::numeric_limits<float>::max()} * 1.0000001;
        if (scalar != Scalar::float64 && std::isfinite(as_real(value)) && std::abs(as_real(value)) > largest)
            throw InputError("{} is too large for a {}", number_text(value), name_of(scalar));
        return;
    }
    const int value_bits = std::min(63, 8 * size_of(scalar) - (is_signed_integer(scalar) ? 1 : 0));
    const auto highest = static_cast<i64>((u64{1} << value_bits) - 1);
    const i64 lowest = is_signed_integer(scalar) ? -highest - 1 : 0;
    const i64 whole = as_integer(value);
    if (whole < lowest || whole > highest)
        throw InputError("{} does not fit {}, which holds {} to {}", whole, name_of(scalar), lowest, highest);
}

}  // namespace wgx
