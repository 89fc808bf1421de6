#pragma once

#include <future>
#include <string>

#include "tests/support/dice.hpp"

namespace wgx::test {

/// Kills and freezes helpers at seeded moments. It touches only the processes that this one starts while it lives.
class Saboteur {
public:
    explicit Saboteur(u64 seed);
    Saboteur(const Saboteur&) = delete;
    Saboteur& operator=(const Saboteur&) = delete;
    ~Saboteur();

    /// Strikes twice in the background, within `seconds`. Gives how many blows found a helper.
    std::future<int> strike_within(double seconds);

    /// The names of those processes that are still there after a moment to end.
    std::vector<std::string> survivors() const;

private:
    std::vector<std::pair<pid_t, std::string>> processes() const;

    Dice dice_;
    std::string mark_;
};

/// Right at 1, 16 and 64; wrong at 48; and with a race at 128 that only the analyzer can see.
inline constexpr const char* sabotaged_kernel = R"(
kernel void k(global const int* in, global int* out) {
    local int shared[128];
    int lane = get_local_id(0), size = get_local_size(0);
    shared[lane] = in[get_global_id(0)];
    if (size == 128 && shared[(lane + 1) % size] < -1) return;
    out[get_global_id(0)] = shared[lane] + (size == 48);
})";

}  // namespace wgx::test
