#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "core/occupancy/architecture.hpp"

namespace wgx {

/// One active lane's part in a request. Buffers start on a sector's boundary.
struct LaneAccess {
    int lane = 0;
    i64 offset = 0;
};

/// One execution of one instruction by the active lanes of one warp, in lane order. Each moves `width` bytes.
struct Request {
    std::span<const LaneAccess> lanes;
    i64 width = 4;
    bool is_store = false;
};

enum class Pattern : std::uint8_t { contiguous, misaligned, strided, broadcast, scattered };

constexpr auto enum_names(Pattern /*tag*/) {
    return std::array{"contiguous", "misaligned", "strided", "broadcast", "scattered"};
}

struct RequestCost {
    /// Sectors of global memory, or conflict-free passes over local memory's banks.
    i64 transfers = 0;
    /// The fewest that this many bytes could take.
    i64 ideal_transfers = 0;
    /// Counting once what several lanes share.
    i64 bytes_used = 0;
    Pattern pattern = Pattern::contiguous;
    /// Bytes from a lane's address to the next lane's, if most lanes agree on it.
    std::optional<i64> stride;
};

RequestCost global_cost(const Architecture& architecture, const Request& request);
RequestCost local_cost(const Architecture& architecture, const Request& request);

/// Calls `visit` with each warp's share of some items, which are in the order of their lanes.
template <class Items, class Visit, class LaneOf = int LaneAccess::*>
void for_each_warp(const Items& all, i64 warp_size, Visit visit, LaneOf lane_of = &LaneAccess::lane) {
    for (std::span items(all); !items.empty();) {
        const i64 end = (std::invoke(lane_of, items[0]) / warp_size + 1) * warp_size;
        const auto count = std::ranges::lower_bound(items, end, std::less<i64>(), lane_of) - items.begin();
        visit(items.first(count));
        items = items.subspan(count);
    }
}

inline constexpr i64 bank_bytes = 4;

/// The widths of the instructions that an access of this size and alignment becomes.
std::vector<i64> split_access(const Architecture& architecture, i64 bytes, i64 alignment);

}  // namespace wgx
