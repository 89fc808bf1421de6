#include "core/sweep/tracing.hpp"

#include <algorithm>

#include "core/advice/memory_advice.hpp"
#include "core/sweep/candidates.hpp"

namespace wgx {
namespace {

constexpr i64 largest_traced_group = 1 << 15;

constexpr i64 glance_steps = 4'000'000;
constexpr i64 glance_steps_an_item = 30'000;

/// A group that is one work-item thick along an axis needs its neighbour there, to show the stride.
std::vector<i64> middle_groups(const Extent& groups, const Extent& local) {
    const i64 middle = groups[0] / 2 + groups[0] * (groups[1] / 2 + groups[1] * (groups[2] / 2));
    std::vector<i64> chosen{middle};
    for (i64 axis = 0, pitch = 1; axis < 3; pitch *= groups.sizes[axis++])
        if (local.sizes[axis] == 1 && groups.sizes[axis] > 1) chosen.push_back(middle - pitch);
    return chosen;
}

}  // namespace

TraceOptions glance_at(const std::optional<Configuration>& configuration, const std::optional<Device>& device) {
    return {.architecture = device && device->type != DeviceType::cpu ? architecture_of(*device)
                                                                      : find_architecture(default_architecture),
            .configuration = configuration,
            .finds_faults = false,
            .is_glance = true};
}

Trace trace_kernel(const KernelSetup& setup, const TraceOptions& options, Bench& bench) {
    Configuration configuration = options.configuration.value_or(setup.nominal);
    if (configuration.parameters.empty()) configuration.parameters = setup.nominal.parameters;
    const Extent local = blaming("local", "local size", [&] {
        return with_dimensions(configuration.local.value_or(setup.nominal.local.value()), setup.global.dimensions);
    });
    configuration.local = local;
    if (local.items() > largest_traced_group)
        throw InputError("{} work-items a group are more than the limit of {} for a trace", local.items(),
                         largest_traced_group);

    TraceLaunch request{setup.launch(configuration, bench),
                        bench.device,
                        options.architecture,
                        options.groups,
                        options.record,
                        options.finds_faults,
                        options.advises};
    const Padding padding = setup.experiment.padding;
    if (padding == Padding::always || (padding == Padding::automatic && !(setup.uses && setup.uses->range_line)))
        request.launch.global = padded_to(request.launch.global, local);
    const Extent groups = group_counts(request.launch.global, local);
    if (options.is_glance) {
        request.groups = middle_groups(groups, local);
        request.steps_per_group = std::max(glance_steps, glance_steps_an_item * local.items());
    }
    for (i64& group : request.groups) {
        if (options.clamp_groups) group = std::min(group, groups.items() - 1);
        if (group < 0 || group >= groups.items())
            throw InputError("there is no group {}; the launch has groups 0 to {}", group, groups.items() - 1);
    }
    if (options.add_sample || (request.groups.empty() && !options.all_groups))
        for (const i64 group : sample_groups(groups))
            if (std::ranges::count(request.groups, group) == 0) request.groups.push_back(group);

    Trace trace = bench.analyzer.ask(request);
    trace.parameters = configuration.parameters;
    if (options.advises) std::ranges::move(memory_advice(trace), std::back_inserter(trace.findings));
    return trace;
}

}  // namespace wgx
