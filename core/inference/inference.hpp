#pragma once

#include "core/inference/trials.hpp"

namespace wgx {

struct Inferred {
    /// With nothing left out.
    Experiment experiment;
    std::map<std::string, Guess> guesses;
    /// The configuration in which the kernel behaved best.
    Configuration nominal;
    /// Whether the analyzer found nothing at all to remark on there.
    bool is_clean = false;
};

/// Fills in what an experiment leaves out. The kernel's code gives first guesses; trial runs in the analyzer correct
/// them, show how long each buffer must be, and size the problem for the device.
/// `candidates` are configurations to try, the most promising first.
Inferred infer(const Experiment& given, Materials& materials, const Signature& kernel, const KernelUses& uses,
               const std::vector<Configuration>& candidates, const std::optional<Device>& device, const Survey& survey);

}  // namespace wgx
