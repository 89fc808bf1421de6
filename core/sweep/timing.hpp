#pragma once

#include "core/statistics/race.hpp"
#include "core/sweep/verifier.hpp"

namespace wgx {

/// Launches the rounds of one kernel's races. The trials and the entrants correspond.
class RoundTimer {
public:
    RoundTimer(std::deque<CheckedTrial>& trials, const std::vector<Entrant>& entrants, const Conditions& conditions,
               double timeout_seconds, Bench& bench)
        : trials_(trials),
          entrants_(entrants),
          conditions_(conditions),
          timeout_seconds_(timeout_seconds),
          bench_(bench) {}

    /// Sends many turns to a request. A trial that fails gets its status, and no samples.
    /// `before` is told of each request's first trial.
    Round time(const std::vector<Turn>& turns, const std::function<void(const Trial&)>& before);

    /// Notes if an entrant's times are too far from that of its checked launch to be of the same work.
    void compare_with_check(std::size_t entrant);
    bool contradicts_check(std::size_t entrant) const;

    /// Set once the kernel has behaved differently without guard zones. Later rounds keep them.
    const std::optional<Finding>& why_guarded() const { return why_guarded_; }

private:
    /// A CPU's times depend on where a buffer lies in its page, which guard zones leave as it is.
    bool has_guards() const { return conditions_.shares_cores || why_guarded_; }
    void keep_guards(const std::string& symptom);

    std::deque<CheckedTrial>& trials_;
    const std::vector<Entrant>& entrants_;
    Conditions conditions_;
    double timeout_seconds_;
    Bench& bench_;
    std::optional<Finding> why_guarded_;
};

/// Sets a result's times, from the race if it took part, and otherwise from its check or its pilot.
void summarise(const CheckedTrial& trial, const Entrant& entrant, Result& result);

/// What casts doubt on a kernel's times.
std::vector<Finding> timing_findings(const KernelResults& results, const Device& device,
                                     const std::string& timer_fault);

}  // namespace wgx
