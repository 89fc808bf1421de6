#include "core/sweep/tracing.hpp"

#include <algorithm>

#include "core/sweep/candidates.hpp"

namespace wgx {
namespace {

constexpr i64 largest_traced_group = 1 << 15;

}  // namespace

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
                        options.finds_faults};
    if (setup.experiment.padding != Padding::never) request.launch.global = padded_to(request.launch.global, local);
    const Extent groups = group_counts(request.launch.global, local);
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
    return trace;
}

}  // namespace wgx
