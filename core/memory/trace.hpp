#pragma once

#include "core/base/finding.hpp"
#include "core/experiment/experiment.hpp"
#include "core/memory/recording.hpp"

namespace wgx {

enum class Space : std::uint8_t { global, constant, local, image, item };

constexpr auto enum_names(Space /*tag*/) {
    return std::array{"global", "constant", "local", "image", "private"};
}

enum class AccessKind : std::uint8_t { load, store, atomic };

constexpr auto enum_names(AccessKind /*tag*/) {
    return std::array{"load", "store", "atomic"};
}

/// One access in the source, to one buffer, summed over the groups that were traced.
struct Site {
    std::string file;
    int line = 0;
    int column = 0;
    std::string buffer;
    Space space = Space::global;
    AccessKind kind = AccessKind::load;
    /// Bytes that one lane moves.
    i64 width = 0;
    /// Of the buffer's elements.
    i64 element_bytes = 1;
    /// Whether its cost is in passes over banks, and not in sectors.
    bool is_banked = false;

    i64 requests = 0;
    /// Sectors, or passes over the banks; and the fewest that would have served.
    i64 transfers = 0;
    i64 ideal_transfers = 0;
    i64 bytes_used = 0;
    i64 bytes_fetched = 0;
    i64 active_lanes = 0;
    /// Of the requests that cost the most.
    Pattern pattern = Pattern::contiguous;
    std::optional<i64> lane_stride_bytes;
    /// False if the stride changes from one request to another, as in a tree reduction.
    bool has_one_stride = true;
    /// From a work-item's address to that of its neighbour along each axis, where the traced groups show it.
    std::array<std::optional<i64>, 3> axis_stride_bytes;

    WGX_FIELDS(file, line, column, buffer, space, kind, width, element_bytes, is_banked, requests, transfers,
               ideal_transfers, bytes_used, bytes_fetched, active_lanes, pattern, lane_stride_bytes, has_one_stride,
               axis_stride_bytes)
    i64 excess_transfers() const { return transfers - ideal_transfers; }
};

inline RequestCost request_cost(const Architecture& architecture, const Site& site, std::span<const LaneAccess> lanes) {
    const Request request{lanes, site.width, site.kind != AccessKind::load};
    return site.is_banked ? local_cost(architecture, request) : global_cost(architecture, request);
}

/// As a profiler counts them: atomics, constant memory and images are in none.
struct Totals {
    i64 global_load_requests = 0;
    i64 global_load_sectors = 0;
    i64 global_store_requests = 0;
    i64 global_store_sectors = 0;
    i64 local_load_requests = 0;
    i64 local_load_wavefronts = 0;
    i64 local_store_requests = 0;
    i64 local_store_wavefronts = 0;

    WGX_FIELDS(global_load_requests, global_load_sectors, global_store_requests, global_store_sectors,
               local_load_requests, local_load_wavefronts, local_store_requests, local_store_wavefronts)
};

/// What the first traced group, and one of its work-items, did with a buffer.
struct BufferTraffic {
    std::string buffer;
    i64 bytes = 0;
    /// These three count each byte once.
    i64 group_bytes_read = 0;
    i64 group_bytes_written = 0;
    i64 item_bytes_read = 0;
    /// These two count repeats.
    i64 item_bytes_loaded = 0;
    i64 item_loads = 0;

    WGX_FIELDS(buffer, bytes, group_bytes_read, group_bytes_written, item_bytes_read, item_bytes_loaded, item_loads)
};

/// The modelled memory accesses of some groups of one launch.
struct Trace {
    std::string kernel;
    Extent global;
    Extent local;
    Parameters parameters;
    Architecture architecture;
    i64 groups_traced = 0;
    /// False if it stopped early, in which case a finding says why.
    bool complete = true;
    Totals totals;
    /// Worst first.
    std::vector<Site> sites;
    std::vector<BufferTraffic> traffic;
    /// Instructions run, summed over the work-items.
    i64 steps = 0;
    std::vector<Finding> findings;
    /// The first group that was traced.
    i64 recorded_group = 0;
    std::optional<Recording> recording;

    WGX_FIELDS(kernel, global, local, parameters, architecture, groups_traced, complete, totals, sites, traffic, steps,
               findings, recorded_group, recording)
};

}  // namespace wgx
