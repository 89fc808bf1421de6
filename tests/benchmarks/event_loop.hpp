#pragma once

#include <functional>

#include <QApplication>
#include <QTimer>

#include "core/base/clock.hpp"

namespace wgx::test {

/// Runs the event loop until `condition` holds. Gives the longest that input would have waited, in nanoseconds.
inline double wait_for(const std::function<bool()>& condition) {
    // The timer wakes the loop for conditions that no event announces.
    QTimer tick;
    tick.start(5);
    double longest_ns = 0;
    while (!condition()) {
        const Stopwatch turn;
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        longest_ns = std::max(longest_ns, turn.nanoseconds());
    }
    return longest_ns;
}

}  // namespace wgx::test
