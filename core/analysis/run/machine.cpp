#include "core/analysis/run/machine.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

namespace wgx {
namespace {

/// Pages are dropped between groups above the first, and one group may not touch more than the second.
constexpr i64 kept_page_bytes = 48 << 20;
constexpr i64 most_page_bytes = 512 << 20;
constexpr i64 most_register_bytes = i64{1} << 30;

u64 value_at(const Bytes& bytes, const Part& part) {
    u64 value = 0;
    if (part.offset + part.bytes() <= std::ssize(bytes)) std::memcpy(&value, &bytes[part.offset], part.bytes());
    return value;
}

}  // namespace

Machine::Machine(const Code& code, const Signature& kernel, const Launch& launch, const BlobSource& blobs,
                 MachineLimits limits, Observer& observer)
    : code_(code),
      limits_(limits),
      observer_(observer),
      global_(launch.global),
      local_(launch.local.value()),
      row_length_(local_.items()),
      waiting_(code.blocks.size()) {
    if (local_.items() > most_register_bytes / 8 / (code.row_count + 16))
        throw Halt{{"budget", "the work-group is too large to trace"}};
    registers_.resize(code.row_count * row_length_);
    items_.resize(row_length_);
    changed_.resize(row_length_);
    for (const auto& [slot, value] : code.constants) std::fill_n(row(slot), row_length_, value);

    regions_.reserve(code.region_of_variable(code.variables.size()));
    regions_.emplace_back();
    for (std::size_t i = 0; i < code.arguments.size(); ++i) {
        const BoundArgument& argument = launch.arguments.at(i);
        regions_.emplace_back(argument, kernel.arguments.at(i).in_constant_memory, blobs);
        const auto owner = argument.same_as.empty()
                               ? i
                               : std::ranges::find(launch.arguments, argument.same_as, &BoundArgument::name) -
                                     launch.arguments.begin();
        for (const auto& [part, slot] : code.arguments[i]) {
            const u64 value =
                argument.kind == ArgumentKind::sampler ? argument.value.at(0) : value_at(argument.value, part);
            std::fill_n(row(slot), row_length_,
                        argument.value.empty() ? pointer_to(1 + owner) + argument.same_offset : value);
        }
    }
    for (const Variable& variable : code.variables)
        regions_.emplace_back(variable,
                              variable.argument ? launch.arguments.at(*variable.argument).value : variable.initial,
                              local_.items());
}

i64 Machine::paged_bytes() const {
    i64 total = 0;
    for (const Region& each : regions_) total += each.paged_bytes();
    return total;
}

void Machine::start_group(i64 index) {
    if (paged_bytes() > kept_page_bytes)
        for (Region& each : regions_) each.drop_pages();
    group_ = position_in(group_counts(global_, local_), index);
    Extent size = local_;
    for (int axis = 0; axis < 3; ++axis)
        size.sizes[axis] = std::min(local_[axis], global_[axis] - group_[axis] * local_[axis]);
    if (size != group_size_ || local_ids_.empty()) {
        group_size_ = size;
        local_ids_.resize(size.items());
        for (i64 lane = 0; lane < size.items(); ++lane) local_ids_[lane] = position_in(size, lane);
    }
    for (Region& each : regions_)
        if (each.space == Space::item) each.reset_items();
    for (Lanes& lanes : waiting_) lanes.clear();
    waiting_[0].resize(size.items());
    std::iota(waiting_[0].begin(), waiting_[0].end(), 0);
    earliest_ = 0;
    observer_.group_started(*this);
}

void Machine::charge(const ir::Place& place, i64 steps) {
    constexpr i64 steps_between_memory_checks = 1 << 18;
    steps_ += steps;
    if (steps_ > last_step_)
        throw Halt{finding_at(place, "budget",
                              fmt::format("a work-group was still running here at the budget of {:g} million steps",
                                          ratio(limits_.steps_per_group, 1'000'000)))};
    if (steps_ > next_memory_check_) {
        if (paged_bytes() > most_page_bytes)
            throw Halt{
                {"budget", fmt::format("one work-group touches more than the limit of {} MiB", most_page_bytes >> 20)}};
        next_memory_check_ = steps_ + steps_between_memory_checks;
    }
}

void Machine::run_group(i64 index, const std::optional<Extent>& only_beyond) {
    start_group(index);
    if (only_beyond) std::erase_if(waiting_[0], [&](std::uint32_t lane) { return !is_beyond(lane, *only_beyond); });
    last_step_ = steps_ + limits_.steps_per_group;
    while (earliest_ < waiting_.size()) {
        if (waiting_[earliest_].empty()) {
            ++earliest_;
            continue;
        }
        const CodeBlock& block = code_.blocks[earliest_];
        active_.clear();
        active_.swap(waiting_[earliest_]);
        charge(block.place, (std::ssize(block.steps) + 1) * (std::ssize(active_) + step_overhead));
        for (const Step& step : block.steps) step(*this);
        leave(block);
    }
}

void Machine::leave(const CodeBlock& block) {
    if (block.edges.empty()) return;
    if (block.cases.empty()) return send_active(block.edges[0]);
    const u64* const selector = row(block.selector);
    const auto edge_of = [&](u64 value) { return std::ranges::find(block.cases, value) - block.cases.begin(); };
    const u64 first = selector[active_[0]];
    if (std::ranges::all_of(active_, [&](std::uint32_t lane) { return selector[lane] == first; }))
        return send_active(block.edges[edge_of(first)]);

    by_edge_.resize(std::max(by_edge_.size(), block.edges.size()));
    for (const std::uint32_t lane : active_) by_edge_[edge_of(selector[lane])].push_back(lane);
    for (std::size_t i = 0; i < block.edges.size(); ++i) {
        if (by_edge_[i].empty()) continue;
        active_.swap(by_edge_[i]);
        by_edge_[i].clear();
        send_active(block.edges[i]);
    }
}

void Machine::send_active(const Edge& edge) {
    for (const auto& [from, to] : edge.copies)
        apply(
            row(to), [](u64 value) { return value; }, row(from));
    Lanes& there = waiting_[edge.target];
    if (there.empty()) {
        there.swap(active_);
    } else {
        pending_.resize(there.size() + active_.size());
        std::ranges::merge(there, active_, pending_.begin());
        there.swap(pending_);
    }
    earliest_ = std::min(earliest_, edge.target);
}

template <class Move>
void Machine::for_each_region(std::size_t site, Slot pointer, const Move& move) {
    const u64* const pointers = row(pointer);
    // Lanes nearly always point into one region. Those that do not are taken in later rounds.
    for (const Lanes* lanes = &active_; !lanes->empty(); lanes = &pending_) {
        const std::size_t index = region_of(pointers[lanes->front()]);
        std::size_t count = 0;
        elsewhere_.clear();
        for (const std::uint32_t lane : *lanes) {
            if (region_of(pointers[lane]) == index) {
                items_[count++] = {static_cast<int>(lane), offset_of(pointers[lane])};
            } else {
                elsewhere_.push_back(lane);
            }
        }
        const std::span items(items_.data(), count);
        move(region(index), items);
        observer_.accessed(*this, {site, index < regions_.size() ? index : 0, items, changed_});
        pending_.swap(elsewhere_);
    }
}

void Machine::load(std::size_t site, Slot pointer, Parts parts) {
    for_each_region(site, pointer, [&](Region& memory, std::span<const LaneAccess> items) {
        for (const auto& [part, slot] : parts) {
            u64* const out = row(slot);
            const int length = part.bytes();
            const u64 mask = low_bits(part.bits);
            for (const LaneAccess& item : items) {
                const i64 offset = item.offset + part.offset;
                out[item.lane] = memory.holds(offset, length) ? memory.read(offset, length, item.lane) & mask : 0;
            }
        }
    });
}

void Machine::store(std::size_t site, Slot pointer, Parts parts) {
    for_each_region(site, pointer, [&](Region& memory, std::span<const LaneAccess> items) {
        for (const LaneAccess& item : items) changed_[item.lane] = 0;
        for (const auto& [part, slot] : parts) {
            const u64* const in = row(slot);
            for (const LaneAccess& item : items)
                if (const i64 offset = item.offset + part.offset;
                    memory.holds(offset, part.bytes()) && memory.write(offset, part.bytes(), item.lane, in[item.lane]))
                    changed_[item.lane] = 1;
        }
    });
}

void Machine::access(std::size_t site, Slot pointer, const std::function<bool(Region&, const LaneAccess&)>& move) {
    for_each_region(site, pointer, [&](Region& memory, std::span<const LaneAccess> items) {
        for (const LaneAccess& item : items)
            changed_[item.lane] = memory.holds(item.offset, code_.sites[site].bytes) && move(memory, item) ? 1 : 0;
    });
}

void Machine::with_lanes(Lanes lanes, const std::function<void()>& action) {
    if (lanes.empty()) return;
    active_.swap(lanes);
    action();
    active_.swap(lanes);
}

void Machine::require_whole_group(const ir::Place& place, const std::string& what) const {
    if (std::ssize(active_) == group_size_.items()) return;
    std::size_t absent = 0;
    while (absent < active_.size() && active_[absent] == absent) ++absent;
    throw Halt{
        finding_at(place, "divergent-barrier",
                   fmt::format("only {} of a group's {} work-items reach this {}; {} does not. All must, so move it "
                               "out of the condition, and past no early return",
                               active_.size(), group_size_.items(), what, item_name(*this, absent)))};
}

std::string item_name(const Machine& machine, std::size_t lane) {
    std::vector<i64> id(machine.global().dimensions);
    for (int axis = 0; axis < std::ssize(id); ++axis) id[axis] = machine.global_id(lane, axis);
    return id.size() == 1 ? fmt::format("work-item {}", id[0]) : fmt::format("work-item ({})", fmt::join(id, ", "));
}

}  // namespace wgx
