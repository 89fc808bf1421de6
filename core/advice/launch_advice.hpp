#pragma once

#include "core/memory/trace.hpp"
#include "core/results/results.hpp"

namespace wgx {

/// What a sweep's own evidence shows could be faster. It must have a winner.
///
/// `trace` is of the winner; or, where the device is a CPU, of a usual size on a GPU's model.
std::vector<Finding> sweep_advice(const KernelResults& kernel, const Device& device, const std::optional<Trace>& trace);

}  // namespace wgx
