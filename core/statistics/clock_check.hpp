#pragma once

#include <deque>
#include <optional>
#include <string>

#include "core/base/fields.hpp"

namespace wgx {

/// One batch of launches, by the device's timer and by the host's clock, in nanoseconds.
struct ClockReading {
    /// The sum of the kernels' times.
    double busy_ns = 0;
    /// From queueing the first kernel to the end of the last.
    double span_ns = 0;
    double host_ns = 0;
    /// A launch ended before it began, or had no timestamps, however often it was tried.
    bool is_impossible = false;

    WGX_FIELDS(busy_ns, span_ns, host_ns, is_impossible)
};

/// Holds a device's timer against the host's clock.
class ClockCheck {
public:
    /// Says what is wrong with the timer, once the readings so far show it.
    std::optional<std::string> add(const ClockReading& reading);

private:
    /// Device time over host time: the largest of all, and that of each recent batch long enough to judge.
    double largest_share_ = 0;
    std::deque<double> recent_shares_;
};

}  // namespace wgx
