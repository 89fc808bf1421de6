#pragma once

#include "core/opencl/api.hpp"

namespace wgx {

/// Keeps a GPU busy while the host gets ahead with queueing short launches. A launch that the GPU had to wait for is
/// timed too long and erratically, which hides the differences between sizes.
class HeadStart {
public:
    explicit HeadStart(Queue& queue) : queue_(queue) {}

    /// Queues enough idle work for so many launches to follow it without a gap.
    void give(i64 launches);
    /// Once those launches have ended: the host's time for each, and the device's for the shortest.
    void learn(double host_ns, double shortest_ns);

private:
    Queue& queue_;
    cl::Buffer unread_;
    cl::Event idling_;
    double groups_ = 0;
    double ns_a_group_ = 1;
    /// How far the host falls behind with each launch.
    double shortfall_ns_ = 15e3;
};

}  // namespace wgx
