#pragma once

#include "core/report/occupancy_report.hpp"

namespace wgx {

/// "50%", "≤ 50%" where registers are unknown, or blank where there is no such figure.
Cell occupancy_cell(const Occupancy& occupancy);
Cell residency_cell(const std::optional<Residency>& residency);
/// "registers, local memory".
std::string limiters_text(const Occupancy& occupancy);

/// The current point in a sentence.
std::string headline_of(const OccupancyReport& report);
/// The inputs, each limit, what to free, what the percentage hides, and what was measured: a sentence or two each.
std::vector<std::string> details_of(const OccupancyReport& report);
std::vector<std::string> local_memory_advice(const OccupancyReport& report);

Table occupancy_table(const OccupancyReport& report);

}  // namespace wgx
