#pragma once

#include "core/base/finding.hpp"
#include "core/device/launch_rules.hpp"
#include "core/experiment/binder.hpp"
#include "core/experiment/outputs/fingerprint.hpp"
#include "core/occupancy/occupancy.hpp"
#include "core/results/recipe.hpp"
#include "core/statistics/race.hpp"

namespace wgx {

/// Only `ok` can win. A `skipped` size was not reached in time, or its pilot showed it to be hopeless.
enum class Status : std::uint8_t {
    ok,
    wrong,
    disputed,
    unsafe,
    invalid,
    build_failed,
    launch_failed,
    crashed,
    timeout,
    skipped
};

constexpr auto enum_names(Status /*tag*/) {
    return std::array{"ok",           "wrong",         "disputed", "unsafe",  "invalid",
                      "build-failed", "launch-failed", "crashed",  "timeout", "skipped"};
}

/// Measured: the most groups alive at once, over the device's compute units.
struct Residency {
    /// With the first groups held until no more can start, which shows what fits.
    double groups_per_unit = 0;
    /// With none held. A short kernel's groups end before the device fills.
    double unheld_groups_per_unit = 0;
    /// Of the kernel with the counting code round it.
    std::optional<i64> registers;

    WGX_FIELDS(groups_per_unit, unheld_groups_per_unit, registers)
};

/// What became of one configuration.
struct Result {
    /// Nothing for the driver's choice.
    std::optional<Extent> local;
    Parameters parameters;
    /// As launched.
    Extent global;
    bool padded = false;
    /// It does not divide the problem, and padding was ruled out.
    bool needs_padding = false;
    /// What the driver chose for a probe kernel with the same range and limit.
    std::optional<Extent> driver_local;
    std::optional<Extent> groups;
    Status status = Status::skipped;
    std::string reason;

    std::optional<double> median_ns;
    /// The median's 95% confidence interval.
    std::optional<double> low_ns;
    std::optional<double> high_ns;
    std::optional<double> min_ns;
    std::optional<double> max_ns;
    i64 samples = 0;
    /// The median is not measured, but scaled up from pilots: launches of a part of the groups.
    bool predicted = false;
    bool tied_with_best = false;
    /// The user's program uses it now.
    bool is_current = false;

    /// Larger than CL_KERNEL_WORK_GROUP_SIZE, which NVIDIA's driver understates.
    bool above_reported_limit = false;
    std::optional<LocalMemory> local_memory;
    std::optional<i64> registers;
    std::optional<i64> spill_bytes;
    std::optional<Occupancy> occupancy;
    std::optional<Residency> residency;

    WGX_FIELDS(local, parameters, global, padded, needs_padding, driver_local, groups, status, reason, median_ns,
               low_ns, high_ns, min_ns, max_ns, samples, predicted, tied_with_best, is_current, above_reported_limit,
               local_memory, registers, spill_bytes, occupancy, residency)
    Configuration configuration() const { return {local, parameters}; }
    const std::optional<Extent>& known_local() const { return local ? local : driver_local; }
};

/// Never 0, so that it can be divided by.
inline double time_of(const Result& result) {
    return std::max(1.0, result.median_ns.value_or(0));
}

/// An argument as it was swept.
struct ArgumentSetup {
    std::string name;
    std::string type;
    /// Bytes in the value, or in one element.
    i64 size = 0;
    std::string spec;

    /// Why the spec was guessed. Empty if the user gave it.
    std::string guess;
    /// Of a struct whose spec was guessed, each of which can be given on its own.
    std::vector<ArgumentSetup> members;

    WGX_FIELDS(name, type, size, spec, guess, members)
};

/// The winner's rate of moving memory, beside that of a copy of as many bytes.
struct Bandwidth {
    i64 bytes = 0;
    double gigabytes_a_second = 0;
    double copy_gigabytes_a_second = 0;

    WGX_FIELDS(bytes, gigabytes_a_second, copy_gigabytes_a_second)
    double share() const { return gigabytes_a_second / copy_gigabytes_a_second; }
};

std::string to_string(const Bandwidth& bandwidth);

/// A kernel's winner beside that of an earlier run.
struct Contrast {
    /// Names the run, and its kernel and device where those differ.
    std::string baseline;
    double baseline_ns = 0;
    double speed_up = 1;
    /// The least and the most that the two intervals allow.
    double low_speed_up = 1;
    double high_speed_up = 1;
    Agreement outputs = Agreement::unknown;
    bool same_problem = true;
    bool is_same_kernel = true;
    /// The baseline's least time for each number of work-items.
    std::vector<std::pair<i64, double>> curve;

    WGX_FIELDS(baseline, baseline_ns, speed_up, low_speed_up, high_speed_up, outputs, same_problem, is_same_kernel,
               curve)
};

struct KernelResults {
    std::string name;
    std::string file;
    int line = 0;
    /// It was swept only to see whether the winner at the main problem size holds.
    bool is_other_global = false;
    /// The problem size, unpadded.
    Extent global;
    /// Why it was guessed. Empty if the user gave it.
    std::string global_guess;
    std::vector<ArgumentSetup> arguments;
    std::optional<Result> best;
    std::vector<Result> results;
    /// Names what the outputs were checked against, and why that.
    std::string reference;
    /// How each output was compared.
    std::map<std::string, std::string> checks;
    /// How far the analyzer checked the sizes before they ran.
    std::string screening;
    StopReason stop_reason = StopReason::interrupted;
    /// The fraction by which the same sizes' times changed during the race, if beyond the noise.
    std::optional<double> drift;
    /// The rows that a stop or the time budget left untried.
    i64 unreached = 0;
    /// Whether the caches were emptied before each launch.
    bool cold_cache = false;
    /// From planning to the last launch.
    double seconds = 0;
    /// Of those, the ones spent building, filling the buffers and launching the reference.
    double start_up_seconds = 0;
    std::vector<Finding> findings;
    /// The start of what one launch printed.
    std::string printed;
    std::optional<Bandwidth> bandwidth;
    /// The winner's, by name.
    std::map<std::string, Fingerprint> outputs;
    std::optional<Recipe> recipe;
    std::vector<Contrast> contrasts;

    WGX_FIELDS(name, file, line, is_other_global, global, global_guess, arguments, best, results, reference, checks,
               screening, stop_reason, drift, unreached, cold_cache, seconds, start_up_seconds, findings, printed,
               bandwidth, outputs, recipe, contrasts)
    bool is_best(const Result& result) const { return best && best->configuration() == result.configuration(); }
};

/// The driver's own choice, with the winner's parameters, if it has a time.
const Result* baseline_of(const KernelResults& kernel);

/// The least time of the right sizes, for each number of work-items in a group.
std::vector<std::pair<i64, double>> fastest_by_items(const KernelResults& kernel);

}  // namespace wgx
