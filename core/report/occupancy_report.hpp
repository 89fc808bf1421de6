#pragma once

#include "core/report/report.hpp"
#include "core/report/table.hpp"

namespace wgx {

/// What the user asks about. Whatever is left out comes from the swept kernel, if there is one.
struct OccupancyQuestion {
    Architecture architecture;
    std::optional<Extent> local;
    std::optional<i64> registers;
    std::optional<i64> local_memory_bytes;
    /// On top of `local_memory_bytes`.
    i64 local_bytes_per_item = 0;
    std::optional<Extent> global;
    std::optional<i64> units;
};

struct OccupancyRow {
    Extent local;
    Parameters parameters;
    std::optional<i64> registers;
    LocalMemory local_memory;
    Occupancy occupancy;
    std::optional<DeviceUse> device_use;
    /// These two are measured, on the device that was swept.
    std::optional<double> median_ns;
    std::optional<Residency> residency;

    WGX_FIELDS(local, parameters, registers, local_memory, occupancy, device_use, median_ns, residency)
    Demand demand() const { return {local, registers, local_memory.total()}; }
};

/// How far one `__local` array or argument could grow.
struct ArrayRoom {
    std::string name;
    i64 elements = 0;
    i64 most_that_fit = 0;
    std::optional<i64> most_at_same_occupancy;

    WGX_FIELDS(name, elements, most_that_fit, most_at_same_occupancy)
};

struct LocalMemoryPlan {
    i64 budget_bytes = 0;
    /// In work-items. Set where local memory grows with the group.
    std::optional<i64> largest_group_that_fits;
    std::optional<i64> largest_group_at_no_cost;
    std::vector<ArrayRoom> arrays;

    WGX_FIELDS(budget_bytes, largest_group_that_fits, largest_group_at_no_cost, arrays)
};

/// Occupancy as one input varies and the others stay.
struct WhatIf {
    std::string input;
    i64 current = 0;
    std::vector<std::pair<i64, double>> points;

    WGX_FIELDS(input, current, points)
};

struct OccupancyReport {
    std::string kernel;
    std::string device;
    Architecture architecture;
    /// Such as "from the build", "typed in" or "unknown".
    std::string registers_origin;
    bool registers_are_given = false;
    std::optional<i64> spill_bytes;
    OccupancyRow current;
    Savings to_fit_one_more;
    LocalMemoryPlan plan;
    std::vector<WhatIf> what_if;
    std::vector<OccupancyRow> sizes;

    WGX_FIELDS(kernel, device, architecture, registers_origin, registers_are_given, spill_bytes, current,
               to_fit_one_more, plan, what_if, sizes)
};

/// With no kernel, the question must give a local size. `result` picks the current point, which is else the winner.
OccupancyReport answer(const OccupancyQuestion& question, const Device* device = nullptr,
                       const KernelResults* kernel = nullptr, const Result* result = nullptr);

}  // namespace wgx
