#pragma once

#include "core/statistics/race.hpp"
#include "core/sweep/verifier.hpp"

namespace wgx {

/// Launches a round of the race, many turns to a request. A trial that fails gets its status, and no samples.
/// `trials` and `entrants` correspond. `before` is told of each request's first trial.
Round time_round(const std::vector<Turn>& turns, std::deque<CheckedTrial>& trials, const std::vector<Entrant>& entrants,
                 double timeout_seconds, Bench& bench, const std::function<void(const Trial&)>& before);

/// Whether a size's times in the race are too far from that of a checked launch to be of the same work, as when it
/// reads outside a buffer that has no guards.
bool did_other_work(const Entrant& entrant, double checked_ns, const Conditions& conditions);

/// Sets a result's times, from the race if it took part, and otherwise from its check or its pilot.
void summarise(const CheckedTrial& trial, const Entrant& entrant, Result& result);

/// What casts doubt on a kernel's times.
std::vector<Finding> timing_findings(const KernelResults& results, const Device& device,
                                     const std::string& timer_fault);

}  // namespace wgx
