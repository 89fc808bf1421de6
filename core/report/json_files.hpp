#pragma once

#include "core/report/capture_report.hpp"
#include "core/report/occupancy_report.hpp"
#include "core/report/trace_report.hpp"

namespace wgx {

struct DevicesReport {
    int format = report_format;
    std::vector<Device> devices;
    WGX_FIELDS(format, devices)
};

struct InspectedKernel {
    std::string name;
    int line = 0;
    std::optional<Extent> required_local;
    std::vector<ArgumentSetup> arguments;
    /// What a usual size takes, as far as the source shows.
    std::optional<Demand> usual;
    /// The problem size as an expression, and why it was guessed if it was.
    std::string global;
    std::string global_guess;
    WGX_FIELDS(name, line, required_local, arguments, usual, global, global_guess)
};

struct InspectReport {
    int format = report_format;
    std::vector<InspectedKernel> kernels;
    WGX_FIELDS(format, kernels)
};

std::string to_json_text(const Report& report);
std::string to_json_text(const DevicesReport& report);
std::string to_json_text(const CaptureReport& report);
/// The Open Autotuning Results Schema, version 1.0.0. The driver's choice is a block size of 0.
std::string to_t4_text(const Report& report);
std::string to_json_text(const InspectReport& report);

/// The first trace is at the top level, and any others under "beside". Recordings are left out.
std::string to_json_text(const TraceReport& report);

/// The current point's occupancy is repeated at the top level.
std::string to_json_text(const OccupancyReport& report);
OccupancyReport parse_occupancy_report(const std::string& text);

/// All of a trace report, recordings too, for the renderer.
std::string pack(const TraceReport& report);
TraceReport unpack_trace_report(const std::string& bytes);

/// Throws InputError if `text` is not a report, or is of a later format. `name` is for the message.
Report parse_report(const std::string& text, const std::string& name);
/// As a saved report holds it: with each byte that is not UTF-8, as in a Latin-1 comment, replaced.
std::string as_utf8(const std::string& text);

/// Whether the experiments, sources and data files are the same, though one report has been through a file.
bool have_same_inputs(const Report& a, const Report& b);

bool is_report_file(const std::string& path);
Report load_report(const std::string& path);
/// As `load_report`, but it must have a winner.
Report load_baseline(const std::string& path);

}  // namespace wgx
