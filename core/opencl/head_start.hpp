#pragma once

#include "core/base/clock.hpp"
#include "core/opencl/api.hpp"

namespace wgx {

/// Keeps a GPU idling until the host has queued a few launches. An H100 adds up to 2 µs to a launch while others are
/// still arriving, or if many wait behind it, and that hides the differences between short ones.
class HeadStart {
public:
    explicit HeadStart(Queue& queue) : queue_(queue) {}

    /// Queues enough idle work for so many launches to be queued behind it.
    void give(int launches);
    /// Waits for those launches, and learns how long the next lead should be.
    void finish(const cl::Event& last);

private:
    Queue& queue_;
    cl::Event idling_;
    Stopwatch queueing_;
    double launches_ = 0;
    double groups_ = 0;
    double ns_a_group_ = 1;
    double ns_a_launch_ = 15e3;
};

}  // namespace wgx
