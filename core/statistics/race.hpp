#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/base/checked.hpp"
#include "core/base/fields.hpp"

namespace wgx {

struct Entrant {
    /// Nanoseconds. Starts with one pilot sample; emptied if the entrant fails.
    std::vector<double> samples;
    /// Among entrants that cannot be told apart, the lowest wins, so that repeated races agree.
    double preference = 0;
    /// Is measured for comparison, and wins only if it is clearly the fastest.
    bool is_baseline = false;
    /// Its samples were taken afresh after the finalists were chosen, so they owe nothing to luck.
    bool is_finalist = false;
    bool has_only_pilot = true;
};

enum class StopReason : std::uint8_t { interrupted, separated, precise, budget };

constexpr auto enum_names(StopReason /*tag*/) {
    return std::array{"interrupted", "separated", "precise", "budget"};
}

struct RaceSettings {
    /// As the driver reports it. The samples may show that the timer is finer.
    double timer_resolution_ns = 1;
    u64 seed = 1;
    /// How much longer than the rest a first launch may take, on top of any relative noise.
    double pilot_overhead_ns = 0;
};

/// Launches an entrant `count` times. Gives no samples if it fails.
using Sampler = std::function<std::vector<double>(std::size_t entrant, int count)>;

/// Samples, in shuffled rounds, only the entrants that might still win; then measures the best few afresh.
/// `entrants` is consistent between calls of `sample`, which may throw to interrupt the race.
StopReason run_race(std::vector<Entrant>& entrants, const RaceSettings& settings, const Sampler& sample);

struct Standings {
    std::optional<std::size_t> winner;
    /// By entrant: whether it is within 2% of the winner, or within the noise.
    std::vector<bool> tied;
};

Standings standings(const std::vector<Entrant>& entrants, const RaceSettings& settings);

}  // namespace wgx
