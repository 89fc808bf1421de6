#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/engine/capture.hpp"
#include "app/engine/exports.hpp"

namespace wgx {

/// The flags that describe or change an experiment, as typed.
struct ExperimentFlags {
    std::vector<std::string> kernels;
    std::optional<std::string> global;
    std::vector<std::string> other_globals;
    std::vector<i64> offset;
    std::optional<std::string> current;
    std::vector<std::string> local;
    std::optional<std::string> padding;
    std::vector<std::string> arguments;
    std::vector<std::string> defines;
    std::vector<std::string> include_folders;
    std::vector<std::string> before;
    std::vector<std::string> after;
    std::optional<std::string> options;
    std::vector<std::string> parameters;
    std::vector<std::string> where;
    std::optional<std::string> reference;
    std::vector<std::string> compare;
    std::vector<std::string> expected;
    std::optional<double> tolerance;
    std::optional<double> timeout_seconds;
    std::optional<i64> seed;
    bool allow_races = false;
    std::optional<double> budget_seconds;
    bool thorough = false;
    bool cold_cache = false;
};

struct Options {
    std::string command;
    std::vector<std::string> files;
    /// Each is "DEVICE", or "DEVICE@LAUNCHER" to stand apart from `via`.
    std::vector<std::string> devices;
    std::string via;
    std::string resume_path;
    CaptureOptions capture;
    ExperimentFlags flags;
    std::string save_path;
    std::vector<std::string> baselines;
    double margin_percent = 5;
    std::string architecture;
    std::string groups;
    TraceFocus focus;
    bool measure_residency = false;
    OccupancyQuestion occupancy;
    /// "-" is standard output.
    std::map<ExportFormat, std::string> exports;
};

/// Never empty.
std::vector<Target> targets_from(const Options& options);

/// Loads each file, and lays the flags over it.
std::vector<Experiment> experiments_from(const Options& options);

}  // namespace wgx
