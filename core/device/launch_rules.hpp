#pragma once

#include "core/device/device.hpp"
#include "core/experiment/arguments/launch.hpp"

namespace wgx {

// Each `broken_` function says which rule is broken, with its numbers, or gives nothing.
// Drivers' error codes do not say which rule it was, and some drivers abort instead.

std::optional<std::string> broken_device_rule(const Device& device, const Extent& local);

/// Whether the local size must divide the global size, for a build with these options.
bool needs_uniform_groups(const Device& device, const std::string& options);

std::optional<std::string> broken_division_rule(const Extent& global, const Extent& local);

std::optional<std::string> broken_memory_rule(const Device& device, const Signature& kernel, const Launch& launch);

/// What one group takes of local memory.
struct LocalMemory {
    i64 static_bytes = 0;
    i64 argument_bytes = 0;
    /// What the driver reports beyond the kernel's own arrays.
    i64 overhead_bytes = 0;
    /// The static arrays, and then the arguments.
    std::vector<LocalArray> arrays;

    WGX_FIELDS(static_bytes, argument_bytes, overhead_bytes, arrays)
    i64 total() const { return checked_add(checked_add(static_bytes, argument_bytes), overhead_bytes); }
};

/// `reported_bytes` is the driver's figure for the kernel without arguments. It wins over the source's, since a
/// compiler may drop an array.
LocalMemory local_memory_of(const Signature& kernel, const Launch& launch, std::optional<i64> reported_bytes = {});

std::optional<std::string> broken_local_memory_rule(const Device& device, const LocalMemory& memory);

std::optional<std::string> broken_kernel_rule(const Device& device, const Signature& kernel, const KernelLimits& limits,
                                              const Launch& launch);

/// The largest work-group worth trying. NVIDIA reports 256 for kernels that launch at the device's limit.
i64 largest_group(const Device& device, const KernelLimits& limits);

/// PoCL compiles a kernel again for each local size, and apart for small and large ranges. This is the least range for
/// which it compiles the same. The local size must be set.
Extent least_range_alike_to_pocl(const Launch& launch);

}  // namespace wgx
