#pragma once

#include "core/sweep/setup.hpp"

namespace wgx {

struct Progress {
    /// Such as "Checking 32x8".
    std::string activity;
    /// From 0 to 1.
    double fraction = 0;
};

/// Is called at most a few dozen times a second, while `results` is fit to show.
using ProgressListener = std::function<void(const Progress&)>;

/// Plans, checks and times the configurations of one kernel, as many as the budget allows. If it is cancelled, or
/// throws, `results` keeps what was measured. Throws TimerDistrusted too.
void sweep_kernel(const KernelSetup& setup, double budget_seconds, Bench& bench, KernelResults& results,
                  const ProgressListener& listener);

}  // namespace wgx
