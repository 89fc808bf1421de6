#pragma once

#include "core/device/device.hpp"
#include "core/experiment/launch.hpp"

namespace wgx {

// Each `broken_` function says which rule is broken, with its numbers, or gives nothing.
// Drivers' error codes do not say which rule it was, and some drivers abort instead.

std::optional<std::string> broken_device_rule(const Device& device, const Extent& local);

/// Whether the local size must divide the global size, for a build with these options.
bool needs_uniform_groups(const Device& device, const std::string& options);

std::optional<std::string> broken_division_rule(const Extent& global, const Extent& local);

std::optional<std::string> broken_memory_rule(const Device& device, const Signature& kernel, const Launch& launch);

std::optional<std::string> broken_kernel_rule(const Device& device, const Signature& kernel, const KernelLimits& limits,
                                              const Launch& launch);

/// The largest work-group worth trying. NVIDIA reports 256 for kernels that launch at the device's limit.
i64 largest_group(const Device& device, const KernelLimits& limits);

}  // namespace wgx
