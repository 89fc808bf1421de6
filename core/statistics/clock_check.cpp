#include "core/statistics/clock_check.hpp"

#include <algorithm>

namespace wgx {

std::optional<std::string> ClockCheck::add(const ClockReading& reading) {
    if (reading.is_impossible) return "gives impossible timestamps";
    constexpr double coarsest_tick_ns = 100e3;
    if (reading.busy_ns > 1.1 * reading.host_ns + coarsest_tick_ns)
        return fmt::format("runs at least {:.2g} times as fast as the host's clock", reading.busy_ns / reading.host_ns);

    // A host that is slow to wake also makes the share small, but not always, nor by the same factor each time.
    constexpr double shortest_judged_ns = 2e6;
    constexpr std::size_t readings_needed = 3;
    const double share = reading.span_ns / std::max(1.0, reading.host_ns);
    largest_share_ = std::max(largest_share_, share);
    if (reading.host_ns < shortest_judged_ns) return std::nullopt;
    recent_shares_.push_back(share);
    if (recent_shares_.size() > readings_needed) recent_shares_.pop_front();
    if (recent_shares_.size() < readings_needed || largest_share_ > 0.5 ||
        1.2 * std::ranges::min(recent_shares_) < largest_share_)
        return std::nullopt;
    return largest_share_ > 0 ? fmt::format("runs {:.2g} times slower than the host's clock", 1 / largest_share_)
                              : "stands still";
}

}  // namespace wgx
