#pragma once

#include "core/sweep/sweep.hpp"

namespace wgx {

/// Counts the groups alive at once in each `ok` configuration. It launches a wrapper round the kernel, in a build of
/// its own, so the timed kernel is untouched. A configuration where that fails gets a finding.
void measure_residency(const KernelSetup& setup, Bench& bench, KernelResults& results,
                       const ProgressListener& listener);

}  // namespace wgx
