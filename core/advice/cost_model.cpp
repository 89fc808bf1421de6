#include "core/advice/cost_model.hpp"

namespace wgx {
namespace {

/// A pass over the banks takes a cycle. A global request takes one too, and then moves two sectors a cycle.
double cycles_for(const Site& site, i64 transfers) {
    return site.space == Space::local ? static_cast<double>(transfers)
                                      : static_cast<double>(site.requests) + ratio(transfers, 2);
}

}  // namespace

double cycles_of(const Site& site) {
    return cycles_for(site, site.transfers);
}

double ideal_cycles_of(const Site& site) {
    return cycles_for(site, site.ideal_transfers);
}

double total_cycles(const Trace& trace, const std::function<double(const Site&)>& cycles) {
    // A unit issues four warps' instructions a cycle, and a compiler folds about half of those traced into others.
    constexpr i64 instructions_a_cycle = 8;
    double total =
        ratio(trace.steps, instructions_a_cycle * std::min(trace.architecture.warp_size, trace.local.items()));
    for (const Site& site : trace.sites) total += cycles(site);
    return total;
}

i64 launch_bytes(const Trace& trace) {
    const double groups = static_cast<double>(group_counts(trace.global, trace.local).items());
    double bytes = 0;
    for (const BufferTraffic& each : trace.traffic)
        for (const i64 of_group : {each.group_bytes_read, each.group_bytes_written})
            bytes += std::min(static_cast<double>(each.bytes), static_cast<double>(of_group) * groups);
    return static_cast<i64>(bytes);
}

}  // namespace wgx
