#include "core/analysis/run/fault_finder.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr i64 most_cell_bytes = 48 << 20;

std::string element_name(const Region& region, i64 offset) {
    const i64 index = offset >= 0 ? offset / region.element_bytes : -ceil_div(-offset, region.element_bytes);
    return fmt::format("{}[{}]", region.name, index);
}

const char* verb_of(AccessKind kind) {
    return kind == AccessKind::load ? "reads" : "writes";
}

}  // namespace

FaultFinder::FaultFinder(const KernelCode& kernel, const Extent& problem) : kernel_(kernel), problem_(problem) {
    for (const AccessSite& site : kernel.code.sites)
        if (site.kind != AccessKind::load)
            granule_shift_ = std::min(granule_shift_, std::countr_zero(static_cast<u64>(site.bytes | site.alignment)));
}

void FaultFinder::group_started(const Machine& machine) {
    group_epoch_ = ++epoch_;
    cells_.resize(machine.region_count());
    for (auto& cells : cells_)
        if (cells.bytes() > most_cell_bytes / 4) cells.clear();
    has_padding_ = machine.is_beyond(machine.group_size().items() - 1, problem_);
}

void FaultFinder::add(const ir::Place& place, const char* kind, const std::function<std::string()>& message) {
    if (!findings_.contains({kind, place.line})) findings_[{kind, place.line}] = finding_at(place, kind, message());
}

void FaultFinder::check_bounds(const Machine& machine, const Operation& operation) {
    const AccessSite& site = kernel_.code.sites[operation.site];
    const Region& region = machine.region(operation.region);
    for (const LaneAccess& item : operation.items) {
        if (region.holds(item.offset, site.bytes)) continue;
        Overrun& overrun = overruns_[operation.region];
        if (item.offset >= 0 && operation.region != 0)
            overrun.needed_elements =
                std::max(overrun.needed_elements, ceil_div(item.offset + site.bytes, region.element_bytes));
        if (!overrun.first.kind.empty()) continue;
        std::string what = "through " + region.name;
        if (region.image) {
            what = fmt::format("off the {} image {}", to_string(region.image->size), region.name);
        } else if (operation.region != 0) {
            const i64 outside = item.offset < 0 ? item.offset : std::max(item.offset, region.bytes);
            what = fmt::format("{}, {} {}", element_name(region, outside),
                               item.offset < 0 ? "before the start of its" : "past the end of its",
                               counted(region.bytes / region.element_bytes, "element"));
        }
        overrun.first = finding_at(site.place, "out-of-bounds",
                                   fmt::format("{} {} {}", item_name(machine, item.lane), verb_of(site.kind), what));
        overrun.first.buffer = region.name;
    }
}

void FaultFinder::check_padding(const Machine& machine, const Operation& operation) {
    for (const LaneAccess& item : operation.items)
        if (machine.is_beyond(item.lane, problem_))
            return add(kernel_.code.sites[operation.site].place, "padding-writes", [&] {
                return fmt::format("the added {} writes to {}", item_name(machine, item.lane),
                                   machine.region(operation.region).name);
            });
}

bool FaultFinder::is_unordered(const Touch& earlier, int lane, bool is_local) const {
    if (earlier.epoch == epoch_) return earlier.lane != lane;
    return !is_local && earlier.epoch != 0 && earlier.epoch < group_epoch_;
}

void FaultFinder::report_race(const Machine& machine, const Operation& operation, const LaneAccess& item,
                              const Touch& earlier, bool earlier_wrote, bool harmless) {
    const AccessSite& site = kernel_.code.sites[operation.site];
    const AccessSite& other = kernel_.code.sites[earlier.site];
    const Region& region = machine.region(operation.region);
    if ((site.kind == AccessKind::atomic && other.kind == AccessKind::atomic) || other.is_partial_update) return;
    if (harmless) {
        if (site.kind == AccessKind::store && other.kind == AccessKind::store)
            add(site.place, "same-value-stores", [&] {
                return fmt::format("several work-items store the same value to {}, which is harmless",
                                   element_name(region, item.offset));
            });
        return;
    }
    const bool is_global = region.space != Space::local;
    // A peek at a counter before an atomic update of it is how compare-and-swap loops begin.
    if (site.kind != other.kind && site.kind != AccessKind::store && other.kind != AccessKind::store && is_global)
        return;
    const auto from_data = [&](const AccessSite& each) { return kernel_.address_sources(each).data.any(); };
    const bool depends_on_data = is_global && (from_data(site) || from_data(other));
    add(site.place, depends_on_data ? "data-race" : "race", [&] {
        const bool same_group = earlier.epoch >= group_epoch_;
        const std::string clash = fmt::format(
            "{} {} {} at line {}, which {} {} at line {}", item_name(machine, item.lane), verb_of(site.kind),
            element_name(region, item.offset), site.place.line, same_group ? "another of its group" : "another group",
            earlier_wrote ? "writes" : "reads", other.place.line);
        if (depends_on_data) return clash + ". The addresses come from the data, so other data may not collide";
        if (!same_group) return clash + ". Groups run in any order: write to a separate buffer, or use an atomic";
        return clash + (other.place.line == site.place.line
                            ? " with no barrier between. Give each its own element, or split the line with a barrier"
                            : " with no barrier between. Put one between the lines");
    });
}

void FaultFinder::check_cell(const Machine& machine, const Operation& operation, const LaneAccess& item, Cell& cell) {
    const AccessSite& site = kernel_.code.sites[operation.site];
    const bool is_local = machine.region(operation.region).space == Space::local;
    const Touch touch{epoch_, static_cast<std::uint16_t>(item.lane), static_cast<std::uint16_t>(operation.site)};
    if (site.kind == AccessKind::load) {
        if (cell.write_changed && is_unordered(cell.write, item.lane, is_local))
            report_race(machine, operation, item, cell.write, true, false);
        cell.several_readers = cell.read.epoch == epoch_ && (cell.several_readers || cell.read.lane != item.lane);
        // A read by an earlier group stays, since no barrier here can order it.
        if (is_local || cell.read.epoch == 0 || cell.read.epoch >= group_epoch_) cell.read = touch;
        return;
    }
    const bool changes = operation.changed[item.lane] != 0 || (is_local && cell.write.epoch < group_epoch_);
    if (!site.is_partial_update) {
        if (is_unordered(cell.write, item.lane, is_local))
            report_race(machine, operation, item, cell.write, true, !changes);
        if (changes &&
            (is_unordered(cell.read, item.lane, is_local) || (cell.read.epoch == epoch_ && cell.several_readers)))
            report_race(machine, operation, item, cell.read, false, false);
    }
    // A store that changes nothing must not hide an earlier one that did.
    if (changes || cell.write.epoch != epoch_) {
        cell.write = touch;
        cell.write_changed = changes;
    }
}

void FaultFinder::check_order(const Machine& machine, const Operation& operation) {
    const AccessSite& site = kernel_.code.sites[operation.site];
    const Region& region = machine.region(operation.region);
    auto& cells = cells_[operation.region];
    if ((site.kind == AccessKind::load && site.is_partial_update) || cells.bytes() > most_cell_bytes) return;
    const bool needs_a_value = region.space == Space::local && site.kind != AccessKind::store && !site.only_writes;
    for (const LaneAccess& item : operation.items) {
        if (!region.holds(item.offset, site.bytes)) continue;
        const i64 start = item.offset + site.used_offset;
        bool is_set = false;
        for (i64 granule = start >> granule_shift_;
             granule <= (start + std::min(site.used_bytes, site.bytes) - 1) >> granule_shift_; ++granule) {
            Cell& cell = cells.at(granule >> cell_page_shift, [](CellPage&) {})[granule & low_bits(cell_page_shift)];
            is_set = is_set || cell.write.epoch >= group_epoch_;
            check_cell(machine, operation, item, cell);
        }
        if (needs_a_value && !is_set)
            add(site.place, "uninitialised", [&] {
                return fmt::format("{} reads {}, which no work-item of its group has written yet",
                                   item_name(machine, item.lane), element_name(region, item.offset));
            });
    }
}

void FaultFinder::accessed(const Machine& machine, const Operation& operation) {
    const Region& region = machine.region(operation.region);
    check_bounds(machine, operation);
    if (!region.is_written || region.space == Space::item) return;
    if (has_padding_ && region.space != Space::local && kernel_.code.sites[operation.site].kind != AccessKind::load)
        check_padding(machine, operation);
    check_order(machine, operation);
}

std::vector<Finding> FaultFinder::findings() const {
    std::vector<Finding> all;
    for (const auto& [region, overrun] : overruns_) {
        all.push_back(overrun.first);
        if (overrun.needed_elements > 0)
            all.back().message += fmt::format("; {} needs at least {}", overrun.first.buffer, overrun.needed_elements);
    }
    // A race explains a read that comes before its write, so it goes first.
    for (const bool races : {true, false})
        for (const auto& entry : findings_)
            if ((entry.second.kind == "race") == races) all.push_back(entry.second);
    return all;
}

}  // namespace wgx
