#pragma once

#include "core/sweep/setup.hpp"
#include "core/sweep/trial.hpp"

namespace wgx {

/// Sets a result's occupancy, once its size and its needs are known.
void model_result(const Device& device, Result& result);

/// What the experiment asks for: its local sizes or the default ones, times its parameters, less the unwanted.
std::vector<Configuration> plan_configurations(const KernelSetup& setup, Bench& bench);

/// Works out a launch, and holds it to every rule that needs no build.
Trial plan_trial(const KernelSetup& setup, const Configuration& configuration, Bench& bench);

/// Has the driver build a viable trial, and holds it to the remaining rules. Whatever stays viable is legal.
void build_trial(const KernelSetup& setup, Trial& trial, Bench& bench);

/// Builds a trial that leaves the size to the driver, and sees what the driver would choose.
void find_driver_choice(const KernelSetup& setup, Trial& trial, Bench& bench);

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
