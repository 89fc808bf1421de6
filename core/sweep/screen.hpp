#pragma once

#include "core/sweep/plan.hpp"

namespace wgx {

/// Has the analyzer run some groups of each viable trial before the driver sees it. A trial with a fault becomes
/// `unsafe`; one whose only faults are those of its padding becomes `invalid`, with what to change in the kernel.
void screen_trials(const KernelSetup& setup, const std::vector<Trial*>& trials, Bench& bench);

/// Whether the work-items of `launch` that lie beyond `problem` do no harm.
bool padding_is_safe(const KernelSetup& setup, const Launch& launch, const Extent& problem, Bench& bench);

/// What screening found, once for each kind and line; what it could not do; and what the kernel silently assumes.
std::vector<Finding> screening_findings(const std::vector<const Trial*>& trials);

/// How far the sizes were screened, in a sentence.
std::string screening_summary(const std::vector<const Trial*>& trials);

}  // namespace wgx
