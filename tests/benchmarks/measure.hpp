#pragma once

#include <functional>

#include "core/base/clock.hpp"
#include "core/base/text.hpp"
#include "core/statistics/summary.hpp"

namespace wgx::test {

inline double median_time_ns(int repeats, const std::function<void(int)>& work) {
    std::vector<double> times;
    for (int i = 0; i < repeats; ++i) {
        const Stopwatch elapsed;
        work(i);
        times.push_back(elapsed.nanoseconds());
    }
    return median(times);
}

inline void show(std::string_view what, const std::string& figure) {
    fmt::print("{:<72}{}\n", what, figure);
    static_cast<void>(std::fflush(stdout));
}

}  // namespace wgx::test
