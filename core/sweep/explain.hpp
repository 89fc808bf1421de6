#pragma once

#include "core/sweep/verifier.hpp"

namespace wgx {

/// Traces the winner and times a copy, and adds the bandwidth and the advice that follow to `results`.
void explain_winner(const KernelSetup& setup, Bench& bench, KernelResults& results);

/// How to launch `winner`, and failing that the fastest of the smaller groups that are right.
Recipe recipe_for(const KernelSetup& setup, const CheckedTrial& winner,
                  const std::vector<const CheckedTrial*>& fastest_first, Bench& bench);

}  // namespace wgx
