#pragma once

#include <map>

#include "core/occupancy/architecture.hpp"

namespace wgx {

/// What one work-group asks of a compute unit.
struct Demand {
    Extent local;
    /// For each work-item. Nothing if unknown.
    std::optional<i64> registers;
    i64 local_memory_bytes = 0;

    WGX_FIELDS(local, registers, local_memory_bytes)
};

enum class Limiter : std::uint8_t { warps, groups, registers, local_memory };

constexpr auto enum_names(Limiter /*tag*/) {
    return std::array{"warps", "groups", "registers", "local-memory"};
}

/// How far a figure can be trusted: exact for its inputs, or a bound because an input or the design is unknown.
enum class Basis : std::uint8_t { model, at_most, at_least, cpu };

constexpr auto enum_names(Basis /*tag*/) {
    return std::array{"model", "at-most", "at-least", "cpu"};
}

struct Occupancy {
    Basis basis = Basis::model;
    /// Resident at once on one compute unit. 0 means that the launch is refused.
    std::optional<i64> groups_per_unit;
    std::optional<i64> warps_per_unit;
    /// Resident warps over the most possible. A CPU and an unknown GPU have none.
    std::optional<double> occupancy;
    /// The groups that each resource has room for, by the limiter's name.
    std::map<std::string, i64> limits;
    std::vector<Limiter> limiters;
    /// Of the lanes in a group's warps or vectors, the fraction that hold a work-item.
    double lanes_filled = 1;

    WGX_FIELDS(basis, groups_per_unit, warps_per_unit, occupancy, limits, limiters, lanes_filled)
};

Occupancy model_occupancy(const Architecture& architecture, const Demand& demand);

/// What a percentage of one compute unit hides about a whole launch.
struct DeviceUse {
    /// Of the work-items launched, the fraction that are padding.
    double padded_items = 0;
    /// Rounds of resident groups that the launch takes.
    double waves = 0;
    /// The fraction of compute units that get any group.
    double units_used = 0;
    /// The fraction of group places that are taken, over all the waves.
    double places_filled = 0;

    WGX_FIELDS(padded_items, waves, units_used, places_filled)
};

/// Nothing if the groups a unit are not known.
std::optional<DeviceUse> model_device_use(const Occupancy& occupancy, const Extent& problem, const Extent& local,
                                          i64 units);

/// What would have to go for one more group to fit. Neither is set if freeing them cannot do that.
struct Savings {
    std::optional<i64> registers;
    std::optional<i64> local_memory_bytes;

    WGX_FIELDS(registers, local_memory_bytes)
};

Savings savings_for_one_more_group(const Architecture& architecture, const Demand& demand);

/// The most local memory that a group can take while `groups` of them fit a compute unit.
i64 local_bytes_for(const Architecture& architecture, i64 groups);

}  // namespace wgx
