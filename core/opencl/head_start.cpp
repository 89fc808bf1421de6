#include "core/opencl/head_start.hpp"

#include <algorithm>

namespace wgx {

void HeadStart::give(int launches) {
    constexpr double least_lead_ns = 20e3;
    constexpr double margin = 1.3;
    // Bounds the wait on a slow GPU, even if its timer misleads.
    constexpr double most_groups = 1 << 20;
    launches_ = launches;
    const double lead_ns = least_lead_ns + margin * launches_ * ns_a_launch_;
    groups_ = std::clamp(lead_ns / ns_a_group_, 1.0, most_groups);

    // Groups of one work-item take time to start, and leave the caches as they were.
    idling_ = queue_.launch_probe(static_cast<std::size_t>(groups_), 1);
    queue_.commands.flush();
    queueing_ = {};
}

void HeadStart::finish(const cl::Event& last) {
    // Anything longer was a stall.
    constexpr double slowest_host_ns = 50e3;
    ns_a_launch_ = std::min(queueing_.nanoseconds() / launches_, slowest_host_ns);
    last.wait();
    const cl_ulong start = idling_.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end = idling_.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    if (end > start) ns_a_group_ = static_cast<double>(end - start) / groups_;
}

}  // namespace wgx
