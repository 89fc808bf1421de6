#include "core/memory/footprint.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace wgx {

Footprint::Footprint(const Trace& trace, const std::string& buffer, i64 first_item, i64 item_count) {
    if (!trace.recording) return;
    // A loop often repeats the same run, whose addresses need to be sorted only once.
    std::set<std::tuple<i64, i64, i64>> long_runs;
    int last_operation = -1;
    for (i64 index = 0; index < trace.recording->size(); ++index) {
        const Recording::Run run = (*trace.recording)[index];
        const i64 first = std::max<i64>(run.first_item, first_item);
        const i64 end = std::min<i64>(run.first_item + run.count, first_item + item_count);
        if (first >= end || trace.sites.at(run.site).buffer != buffer) continue;
        if (std::exchange(last_operation, run.operation) != run.operation)
            operations_.push_back({run.site, accesses_.size()});
        const i64 start = run.offset + (first - run.first_item) * run.stride;
        const bool is_new = end - first < 4 || long_runs.emplace(start, run.stride, end - first).second;
        for (i64 item = first; item < end; ++item) {
            accesses_.push_back({static_cast<int>(item), start + (item - first) * run.stride});
            if (is_new) offsets_.push_back(accesses_.back().offset);
        }
        operations_.back().end = accesses_.size();
    }
    std::ranges::sort(offsets_);
    offsets_.erase(std::unique(offsets_.begin(), offsets_.end()), offsets_.end());
    places_.reserve(accesses_.size());
    for (const LaneAccess& access : accesses_)
        places_.push_back(
            static_cast<std::uint32_t>(std::ranges::lower_bound(offsets_, access.offset) - offsets_.begin()));
}

std::span<const LaneAccess> Footprint::accesses(i64 operation) const {
    const Operation& range = operations_.at(operation);
    return std::span(accesses_).subspan(range.begin, range.end - range.begin);
}

std::vector<int> Footprint::latest_operations(i64 step) const {
    std::vector<int> latest(offsets_.size(), -1);
    for (int operation = 0; operation <= step && operation < std::ssize(operations_); ++operation)
        for (std::size_t i = operations_[operation].begin; i < operations_[operation].end; ++i)
            latest[places_[i]] = operation;
    return latest;
}

i64 Footprint::step_showing(int count) const {
    std::set<i64> starts;
    i64 step = 0;
    for (i64 operation = 0; operation < std::ssize(operations_) && std::ssize(starts) < count; ++operation)
        if (starts.insert(accesses(operation)[0].offset).second) step = operation;
    return step;
}

std::optional<i64> Footprint::pitch(i64 element_bytes) const {
    // Rows show as a jump between neighbouring work-items, or else between one work-item's operations.
    constexpr i64 most_operations = 256;
    std::map<i64, i64> across;
    std::map<i64, i64> along;
    for (i64 operation = 0; operation < std::min(most_operations, std::ssize(operations_)); ++operation) {
        const auto items = accesses(operation);
        i64 run_start = items[0].offset;
        for (std::size_t i = 1; i < items.size(); ++i)
            if (std::abs(items[i].offset - items[i - 1].offset) > element_bytes)
                ++across[std::abs(items[i].offset - std::exchange(run_start, items[i].offset))];
        if (operation > 0) ++along[std::abs(items[0].offset - accesses(operation - 1)[0].offset)];
    }
    for (auto* const jumps : {&across, &along}) {
        std::erase_if(*jumps, [&](const auto& entry) { return entry.first <= element_bytes; });
        if (!jumps->empty())
            return std::ranges::max_element(*jumps, {}, [](const auto& entry) { return entry.second; })->first;
    }
    return std::nullopt;
}

}  // namespace wgx
