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
    /// The launch with the driver's choice of size written in, if that is known.
    Launch whole_launch() const;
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

/// The default set holds sizes that are there only in case padding is safe. Nobody asked for them.
bool is_needless_extra(const KernelSetup& setup, const Trial& trial);

/// Has the analyzer and the driver compile, side by side, the programs that these will need.
void compile_ahead(const KernelSetup& setup, const std::vector<Configuration>& configurations, double seconds_left,
                   Bench& bench);

/// The time to allow for compiling ahead. It leaves some for launching, and is well within a helper's time limit.
inline double compile_seconds(double seconds_left) {
    return std::min(0.8 * seconds_left, 120.0);
}

}  // namespace wgx
