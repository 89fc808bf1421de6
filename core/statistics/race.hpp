#pragma once

#include <cmath>

#include "core/base/fields.hpp"
#include "core/statistics/standings.hpp"

namespace wgx {

enum class StopReason : std::uint8_t { interrupted, separated, precise, budget };

constexpr auto enum_names(StopReason /*tag*/) {
    return std::array{"interrupted", "separated", "precise", "budget"};
}

struct RaceSettings {
    Conditions conditions;
    u64 seed = 1;
    /// Gives every entrant an interval, and spends far longer on a close result.
    bool thorough = false;
    /// No round starts after this much time in rounds.
    double limit_ns = INFINITY;
};

/// So many launches of one entrant, queued together.
struct Turn {
    std::size_t entrant = 0;
    int count = 1;
};

struct Round {
    /// For each turn. Empty if its entrant failed.
    std::vector<std::vector<double>> samples;
    /// With all that goes on between the launches.
    double elapsed_ns = 0;
};

using Sampler = std::function<Round(const std::vector<Turn>&)>;

struct RaceOutcome {
    StopReason reason = StopReason::separated;
    /// The fraction by which the same entrants' times changed between the heats and the final, if beyond the noise.
    /// The race was then run again.
    std::optional<double> drift;
};

/// Samples, in shuffled rounds, only the entrants that might still win; then measures the best few afresh.
/// They must be in the order of their first launches. They are consistent during `sample`, which may throw.
RaceOutcome run_race(std::vector<Entrant>& entrants, const RaceSettings& settings, const Sampler& sample);

}  // namespace wgx
