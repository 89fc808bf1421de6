#pragma once

#include <random>
#include <vector>

#include "core/base/checked.hpp"

namespace wgx::test {

/// Seeded choices, which are the same with every standard library.
class Dice {
public:
    explicit Dice(u64 seed) : bits_(seed) {}

    u64 bits() { return bits_(); }
    /// Both ends are included.
    i64 between(i64 low, i64 high) { return low + static_cast<i64>(bits() % static_cast<u64>(high - low + 1)); }
    bool one_in(i64 count) { return between(1, count) == 1; }

    template <class T>
    T pick(const std::vector<T>& choices) {
        return choices[between(0, std::ssize(choices) - 1)];
    }

private:
    std::mt19937_64 bits_;
};

}  // namespace wgx::test
