#include "core/analysis/run/reuse_counter.hpp"

namespace wgx {

void ReuseCounter::count(const Machine& machine, const Operation& operation, const AccessSite& site) {
    const Region& region = machine.region(operation.region);
    if (!region.is_argument || region.space == Space::local || operation.items.empty()) return;
    Tally& tally = tallies_[operation.region];
    BufferTraffic& traffic = tally.traffic;
    if (traffic.buffer.empty()) traffic = {region.name, region.bytes};
    const i64 width = region.image ? region.element_bytes : site.used_bytes;
    const bool is_load = site.kind == AccessKind::load;
    if (is_load && !tally.followed_lane) tally.followed_lane = operation.items[operation.items.size() / 2].lane;

    i64 previous = -1;
    for (const LaneAccess& item : operation.items) {
        if (!region.holds(item.offset, 1)) continue;
        const i64 offset = item.offset + site.used_offset;
        if (is_load && item.lane == tally.followed_lane) {
            traffic.item_loads += 1;
            traffic.item_bytes_read += tally.loaded_by_item.add(offset) ? width : 0;
            traffic.item_bytes_loaded += width;
        }
        if (std::exchange(previous, offset) == offset) continue;
        if (site.kind != AccessKind::store && tally.loaded.add(offset)) traffic.group_bytes_read += width;
        if (!is_load && tally.stored.add(offset)) traffic.group_bytes_written += width;
    }
}

std::vector<BufferTraffic> ReuseCounter::traffic() const {
    std::vector<BufferTraffic> all;
    for (const auto& entry : tallies_) all.push_back(entry.second.traffic);
    return all;
}

}  // namespace wgx
