#pragma once

#include <span>

#include "core/experiment/outputs/comparison.hpp"

namespace wgx {

/// A few hundred bytes that stand for an output, so that runs in other processes and on other devices can be compared.
struct Fingerprint {
    /// Scalars, padding aside.
    i64 count = 0;
    /// Of every scalar's bits and place, in hexadecimal.
    std::string hash;
    /// For each of a few blocks: its finite values added with seeded signs, and the sum of their squares.
    std::vector<double> signed_sums;
    std::vector<double> squares;
    double sum = 0;
    i64 not_finite = 0;
    /// 0 for integers.
    double tolerance = 0;
    /// The order or the number of its elements may change with the local size, so only its sum can be compared.
    bool is_unordered = false;

    WGX_FIELDS(count, hash, signed_sums, squares, sum, not_finite, tolerance, is_unordered)
};

class Fingerprinter {
public:
    Fingerprinter(const Layout& layout, i64 elements);

    /// Takes whole elements, from the `first`. Each must come once, in any order.
    void add(i64 first, std::span<const std::byte> elements);
    Fingerprint finish(std::optional<double> tolerance) const;

private:
    Layout layout_;
    i64 block_elements_;
    Fingerprint print_;
    u64 hash_ = 0;
};

enum class Agreement : std::uint8_t { identical, close, unknown, different };

constexpr auto enum_names(Agreement /*tag*/) {
    return std::array{"identical", "close", "unknown", "different"};
}

/// `close` rests on the sums, so it can miss a small error in a few elements of a large output.
Agreement agreement_of(const Fingerprint& a, const Fingerprint& b);

}  // namespace wgx
