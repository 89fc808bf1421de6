#pragma once

#include "core/sweep/setup.hpp"

namespace wgx {

/// A configuration on its way to a result.
struct Trial {
    Result result;
    Launch launch;
    KernelLimits limits;
    /// Runs only so that the others have something to be checked against, and gets no row.
    bool hidden = false;

    /// No rule is broken, and nothing has failed so far.
    bool is_viable() const { return result.status == Status::skipped || result.status <= Status::disputed; }
    void fail(Status status, std::string reason);
};

/// Sets a result's occupancy, once its size and its needs are known.
void model_result(const Device& device, Result& result);

/// What the experiment asks for: its local sizes or the default ones, times its parameters, less the unwanted.
std::vector<Configuration> plan_configurations(const KernelSetup& setup, Bench& bench);

/// Works out a launch, builds it, and holds it to every launch rule. Whatever stays viable is legal.
Trial plan_trial(const KernelSetup& setup, const Configuration& configuration, Bench& bench);

}  // namespace wgx
