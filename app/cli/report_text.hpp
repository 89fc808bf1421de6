#pragma once

#include "core/report/json_files.hpp"

namespace wgx {

std::string report_text(const Report& report);
std::string report_text(const OccupancyReport& report);
std::string report_text(const TraceReport& report);
std::string report_text(const DevicesReport& report);
std::string report_text(const CaptureReport& report);
std::string report_text(const InspectReport& report);

}  // namespace wgx
