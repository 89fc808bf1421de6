#pragma once

#include "core/sweep/setup.hpp"

namespace wgx {

struct TraceOptions {
    Architecture architecture;
    /// Nothing for the experiment's first listed size, or else a usual one.
    std::optional<Configuration> configuration;
    /// By linear index. Empty for a sample from the corners and the middle.
    std::vector<i64> groups;
    bool all_groups = false;
    /// Traces the sample after `groups`.
    bool add_sample = false;
    /// Takes the last group for one past the end, which is otherwise an error.
    bool clamp_groups = false;
    /// Keeps the first group's accesses, for drawing.
    bool record = false;
    bool finds_faults = true;
    bool advises = true;
    /// Traces only the middle group and a neighbour or two, and gives up after a few milliseconds' work.
    bool is_glance = false;
};

/// A quick trace for advice: on the device's own model if it is a GPU, and otherwise on the default one.
TraceOptions glance_at(const std::optional<Configuration>& configuration, const std::optional<Device>& device);

/// Needs no device. A local size that does not divide the problem is padded, unless the experiment or the kernel's use
/// of the range rules that out.
Trace trace_kernel(const KernelSetup& setup, const TraceOptions& options, Bench& bench);

}  // namespace wgx
