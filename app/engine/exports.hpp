#pragma once

#include <array>

#include "core/report/json_files.hpp"

namespace wgx {

enum class ExportFormat : std::uint8_t { json, csv, png, svg, t4, host_c, host_cpp, host_python };

constexpr auto enum_names(ExportFormat /*tag*/) {
    return std::array{"json", "csv", "png", "svg", "t4", "host-c", "host-cpp", "host-python"};
}

/// The bytes of the file. Both front ends export through this, so their files are the same.
std::string export_bytes(const Report& report, ExportFormat format);
std::string export_bytes(const OccupancyReport& report, ExportFormat format);
std::string export_bytes(const TraceReport& report, ExportFormat format);

}  // namespace wgx
