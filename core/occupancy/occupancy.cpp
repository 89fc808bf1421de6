#include "core/occupancy/occupancy.hpp"

#include <algorithm>

namespace wgx {
namespace {

/// NVIDIA admits a group as if its warps were spread evenly over four partitions, whatever the unit has.
constexpr i64 admission_partitions = 4;

i64 groups_by_registers(const Architecture& architecture, i64 registers, i64 warps) {
    const i64 allotted = round_up(registers, architecture.register_granule);
    const i64 whole_group = allotted * architecture.warp_size * round_up(warps, admission_partitions);
    if (registers > architecture.max_registers ||
        (architecture.max_group_registers > 0 && whole_group > architecture.max_group_registers))
        return 0;
    return architecture.registers_per_lane / allotted * architecture.partitions / warps;
}

std::optional<i64> groups_by_local_memory(const Architecture& architecture, i64 bytes) {
    if (bytes > architecture.local_bytes_per_group) return 0;
    i64 allotted = round_up(bytes + architecture.local_reserved, architecture.local_granule);
    if (allotted == 0) return std::nullopt;
    if (!architecture.local_sizes.empty()) allotted = *std::ranges::lower_bound(architecture.local_sizes, allotted);
    // A unit has at least the local memory that one group may take.
    return std::max(architecture.local_bytes_per_unit, architecture.local_bytes_per_group) / allotted;
}

i64 groups_by_slots(const Architecture& architecture, const Demand& demand, i64 warps) {
    const bool takes_barrier = warps > 1 && (architecture.every_group_takes_a_barrier || demand.local_memory_bytes > 0);
    return takes_barrier && architecture.max_barrier_groups > 0 ? architecture.max_barrier_groups
                                                                : architecture.max_groups;
}

/// The largest value from `low` to `high` for which `fits` holds, given that it holds for all below one that it does.
template <class Fits>
std::optional<i64> largest_that(i64 low, i64 high, Fits fits) {
    if (low > high || !fits(low)) return std::nullopt;
    while (low < high) {
        const i64 middle = low + (high - low + 1) / 2;
        fits(middle) ? low = middle : high = middle - 1;
    }
    return low;
}

}  // namespace

Occupancy model_occupancy(const Architecture& architecture, const Demand& demand) {
    const i64 items = demand.local.items();
    const i64 warps = ceil_div(items, architecture.warp_size);
    // A CPU's compiler makes vectors along x only.
    const i64 lanes = architecture.is_cpu ? demand.local[0] : items;
    Occupancy result{.lanes_filled = ratio(lanes, round_up(lanes, architecture.warp_size))};
    const auto limit = [&](Limiter limiter, i64 groups) { result.limits[name_of(limiter)] = groups; };

    if (items > architecture.max_group_size) limit(Limiter::warps, 0);
    if (const auto groups = groups_by_local_memory(architecture, demand.local_memory_bytes);
        groups && (!architecture.is_cpu || groups == 0))
        limit(Limiter::local_memory, *groups);
    if (architecture.is_cpu) {
        result.basis = Basis::cpu;
        limit(Limiter::groups, 1);
    } else if (architecture.is_generic) {
        result.basis = Basis::at_least;
    } else {
        if (items <= architecture.max_group_size) limit(Limiter::warps, architecture.max_warps / warps);
        limit(Limiter::groups, groups_by_slots(architecture, demand, warps));
        if (demand.registers > 0)
            limit(Limiter::registers, groups_by_registers(architecture, demand.registers.value(), warps));
        if (!demand.registers) result.basis = Basis::at_most;
    }

    for (const auto& entry : result.limits)
        result.groups_per_unit = std::min(entry.second, result.groups_per_unit.value_or(entry.second));
    for (const Limiter limiter : {Limiter::warps, Limiter::groups, Limiter::registers, Limiter::local_memory})
        if (const auto found = result.limits.find(name_of(limiter));
            found != result.limits.end() && found->second == result.groups_per_unit)
            result.limiters.push_back(limiter);
    // Local memory's room bounds nothing else, so of an unknown GPU it is certain only that one group fits.
    if (architecture.is_generic) result.groups_per_unit = std::min<i64>(1, result.groups_per_unit.value_or(1));
    if (architecture.max_warps > 0) {
        result.warps_per_unit = result.groups_per_unit.value() * warps;
        result.occupancy = ratio(*result.warps_per_unit, architecture.max_warps);
    }
    return result;
}

std::optional<DeviceUse> model_device_use(const Occupancy& occupancy, const Extent& problem, const Extent& local,
                                          i64 units) {
    if (occupancy.groups_per_unit.value_or(0) == 0 || units < 1) return std::nullopt;
    const i64 groups = group_counts(problem, local).items();
    const i64 places = checked_multiply(units, occupancy.groups_per_unit.value());
    return DeviceUse{1 - ratio(problem.items(), padded_to(problem, local).items()), ratio(groups, places),
                     ratio(std::min(groups, units), units), ratio(groups, round_up(groups, places))};
}

i64 local_bytes_for(const Architecture& architecture, i64 groups) {
    return largest_that(
               0, architecture.local_bytes_per_group,
               [&](i64 bytes) { return groups_by_local_memory(architecture, bytes).value_or(groups) >= groups; })
        .value_or(0);
}

Savings savings_for_one_more_group(const Architecture& architecture, const Demand& demand) {
    const Occupancy now = model_occupancy(architecture, demand);
    if (!now.occupancy) return {};
    const i64 wanted = now.groups_per_unit.value() + 1;
    Demand leaner = demand;
    if (demand.registers > 0) {
        const i64 warps = ceil_div(demand.local.items(), architecture.warp_size);
        leaner.registers = largest_that(1, demand.registers.value(), [&](i64 count) {
                               return groups_by_registers(architecture, count, warps) >= wanted;
                           }).value_or(1);
    }
    leaner.local_memory_bytes = std::min(demand.local_memory_bytes, local_bytes_for(architecture, wanted));
    Savings savings;
    if (model_occupancy(architecture, leaner).groups_per_unit < wanted) return savings;
    if (leaner.registers != demand.registers) savings.registers = demand.registers.value() - leaner.registers.value();
    if (leaner.local_memory_bytes != demand.local_memory_bytes)
        savings.local_memory_bytes = demand.local_memory_bytes - leaner.local_memory_bytes;
    return savings;
}

}  // namespace wgx
