#pragma once

#include "core/sweep/setup.hpp"

namespace wgx {

/// A configuration on its way to a result.
struct Trial {
    Result result;
    Launch launch;
    /// The global size before any padding.
    Extent problem;
    KernelLimits limits;
    /// What the analyzer found; and, if it ran, whether its groups ran to their ends.
    std::vector<Finding> screening;
    std::optional<bool> screened_whole;
    /// Runs only so that the others have something to be checked against, and gets no row.
    bool hidden = false;

    /// No rule is broken, and nothing has failed so far.
    bool is_viable() const { return result.status == Status::skipped || result.status <= Status::disputed; }
    void fail(Status status, std::string reason);
    /// Makes it `invalid`, since its local size does not divide the problem and `why` rules padding out.
    void refuse_padding(const std::string& why);
};

/// Sets a result's occupancy, once its size and its needs are known.
void model_result(const Device& device, Result& result);

/// What the experiment asks for: its local sizes or the default ones, times its parameters, less the unwanted.
std::vector<Configuration> plan_configurations(const KernelSetup& setup, Bench& bench);

/// Works out a launch, and holds it to every rule that needs no build.
Trial plan_trial(const KernelSetup& setup, const Configuration& configuration, Bench& bench);

/// Has the driver build a viable trial, and holds it to the remaining rules. Whatever stays viable is legal.
void build_trial(const KernelSetup& setup, Trial& trial, Bench& bench);

/// Compiles, side by side, the programs that planning these will ask about.
void compile_ahead(const KernelSetup& setup, const std::vector<Configuration>& configurations, Bench& bench);

}  // namespace wgx
