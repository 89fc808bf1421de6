#include "core/sweep/plan.hpp"

#include <algorithm>

#include "core/device/launch_rules.hpp"
#include "core/experiment/build_log.hpp"
#include "core/sweep/candidates.hpp"

namespace wgx {
namespace {

const KernelLimits& limits_of(const Program& program, const std::string& kernel, Bench& bench) {
    const Built& built = bench.build(program);
    if (!built.succeeded) throw BuildError(build_errors(built.log));
    if (!built.limits.contains(kernel))
        throw BuildError({{.kind = "build-error", .message = "the driver's build has no kernel " + kernel}});
    return built.limits.at(kernel);
}

bool macros_follow_local_size(const KernelSetup& setup) {
    try {
        setup.binder({std::nullopt, setup.nominal.parameters}).program();
        return false;
    } catch (const NeedsLocalSize&) {
        return true;
    }
}

std::vector<std::optional<Extent>> default_sizes(const KernelSetup& setup, const Device& device, Bench& bench) {
    const bool rebuilds = macros_follow_local_size(setup);
    if (setup.signature.required_local && !rebuilds && setup.experiment.parameters.empty())
        return {with_dimensions(*setup.signature.required_local, setup.global.dimensions)};
    const Program program = setup.binder(setup.nominal).program();
    CandidateLimits limits{
        device.max_work_group_size, device.max_work_item_sizes, device.warp_size.value_or(1),
        setup.experiment.padding == Padding::always || !needs_uniform_groups(device, program.options)};
    if (const Built& built = bench.build(program); built.limits.contains(setup.signature.name)) {
        const KernelLimits& kernel = built.limits.at(setup.signature.name);
        limits.preferred_multiple = kernel.preferred_multiple;
        if (!rebuilds) limits.max_items = largest_group(device, kernel);
    }
    std::vector<std::optional<Extent>> sizes{std::nullopt};
    std::ranges::copy(default_local_sizes(setup.global, limits), std::back_inserter(sizes));
    return sizes;
}

bool is_wanted(const KernelSetup& setup, const Configuration& configuration) {
    try {
        return setup.binder(configuration).is_wanted();
    } catch (const InputError&) {
        // It gets a row, whose reason is this error.
        return true;
    }
}

void require(const std::optional<std::string>& broken_rule) {
    if (broken_rule) throw InputError("{}", *broken_rule);
}

void fit_global_size(const KernelSetup& setup, const Device& device, const Extent& local, const Program& program,
                     Result& result) {
    const auto uneven = broken_division_rule(result.global, local);
    if (!uneven || !needs_uniform_groups(device, program.options)) return;
    if (setup.experiment.padding != Padding::always)
        throw InputError("{}; if the kernel guards against extra work-items, allow padding with --pad always", *uneven);
    result.global = padded_to(result.global, local);
    result.padded = true;
}

void make_legal_launch(const KernelSetup& setup, const Configuration& configuration, const Device& device, Bench& bench,
                       Trial& trial) {
    Result& result = trial.result;
    Binder nominal_binder = setup.binder(configuration);
    result.global = nominal_binder.global();
    if (configuration.local) require(broken_device_rule(device, *configuration.local));
    nominal_binder.is_wanted();
    const Program program = nominal_binder.program();
    if (configuration.local) {
        fit_global_size(setup, device, *configuration.local, program, result);
        result.groups = group_counts(result.global, *configuration.local);
    }

    const Signature& kernel = setup.signature_in(program, bench);
    trial.launch = setup.launch(configuration, bench);
    trial.launch.global = result.global;
    require(broken_memory_rule(device, kernel, trial.launch));

    // Static arrays over the budget make some compilers fail, with a message that has no remedy.
    result.local_memory = local_memory_of(kernel, trial.launch);
    if (!bench.build(program).succeeded) require(broken_local_memory_rule(device, *result.local_memory));
    trial.limits = limits_of(program, kernel.name, bench);
    result.registers = trial.limits.registers;
    result.spill_bytes = trial.limits.spill_bytes;
    result.local_memory = local_memory_of(kernel, trial.launch, trial.limits.static_local_bytes);
    model_result(device, result);
    require(broken_kernel_rule(device, kernel, trial.limits, trial.launch));
    result.above_reported_limit =
        configuration.local && configuration.local->items() > trial.limits.max_work_group_size;
}

}  // namespace

void model_result(const Device& device, Result& result) {
    if (result.known_local() && result.local_memory)
        result.occupancy = model_occupancy(
            architecture_of(device), {result.known_local().value(), result.registers, result.local_memory->total()});
}

void Trial::fail(Status status, std::string reason) {
    result.status = status;
    result.reason = std::move(reason);
}

std::vector<Configuration> plan_configurations(const KernelSetup& setup, Bench& bench) {
    auto sizes = listed_local_sizes(setup.experiment, setup.global.dimensions);
    if (sizes.empty()) sizes = default_sizes(setup, bench.device.value(), bench);
    const std::vector<Parameters> combinations = parameter_combinations(setup.experiment);
    if (const i64 count = std::ssize(sizes) * std::ssize(combinations); count > max_configurations)
        throw InputError("{} configurations are more than the limit of {}; list fewer sizes or values", count,
                         max_configurations);
    std::vector<Configuration> configurations;
    for (const Parameters& parameters : combinations)
        for (const auto& size : sizes)
            if (const Configuration each{size, parameters}; is_wanted(setup, each)) configurations.push_back(each);
    if (configurations.empty())
        throw InputError("no local size meets the conditions; loosen them, or list sizes that do");
    return configurations;
}

Trial plan_trial(const KernelSetup& setup, const Configuration& configuration, Bench& bench) {
    Trial trial{
        .result = {.local = configuration.local, .parameters = configuration.parameters, .global = setup.global}};
    try {
        make_legal_launch(setup, configuration, bench.device.value(), bench, trial);
    } catch (const InputError& error) {
        trial.fail(Status::invalid, error.what());
    } catch (const BuildError& error) {
        trial.fail(Status::build_failed, to_string(error.findings.at(0)));
    }
    return trial;
}

}  // namespace wgx
