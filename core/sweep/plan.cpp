#include "core/sweep/plan.hpp"

#include <algorithm>
#include <set>

#include "core/base/text.hpp"
#include "core/device/launch_rules.hpp"
#include "core/experiment/source/build_log.hpp"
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

/// What rules padding out before any group is screened.
std::optional<std::string> why_not_padded(const KernelSetup& setup) {
    if (setup.experiment.padding == Padding::never) return "the experiment forbids padding";
    if (setup.experiment.padding == Padding::always || !setup.uses || !setup.uses->range_line) return std::nullopt;
    return fmt::format(
        "padding would change the size of the range, which the kernel uses at line {}. To allow padding, pass the "
        "problem size as an argument, use that there, and return where an id is past it",
        *setup.uses->range_line);
}

std::vector<std::optional<Extent>> default_sizes(const KernelSetup& setup, const Device& device, Bench& bench) {
    const bool rebuilds = setup.macros_follow_local_size();
    if (setup.signature.required_local && !rebuilds && setup.experiment.parameters.empty())
        return {with_dimensions(*setup.signature.required_local, setup.global.dimensions)};
    const Program program = setup.binder(setup.nominal).program();
    CandidateLimits limits{device.max_work_group_size, device.max_work_item_sizes, device.warp_size.value_or(1),
                           !why_not_padded(setup) || !needs_uniform_groups(device, program.options)};
    if (const Built& built = bench.build(program); built.limits.contains(setup.signature.name)) {
        const KernelLimits& kernel = built.limits.at(setup.signature.name);
        limits.preferred_multiple = kernel.preferred_multiple;
        if (!rebuilds) limits.max_items = largest_group(device, kernel);
    }
    std::vector<std::optional<Extent>> sizes{std::nullopt};
    std::vector<Extent> usual = default_local_sizes(setup.global, limits);
    if (const Extent& nominal = setup.nominal.local.value();
        std::ranges::count(usual, nominal) == 0 && setup.written_for)
        usual.insert(std::ranges::upper_bound(usual, nominal.items(), {}, &Extent::items), nominal);
    std::ranges::copy(usual, std::back_inserter(sizes));
    return sizes;
}

void require(const std::optional<std::string>& broken_rule) {
    if (broken_rule) throw InputError("{}", *broken_rule);
}

/// A guessed length that follows the local size can run away at sizes far from those that it was fitted to.
void require_modest_guesses(const KernelSetup& setup, const Launch& launch) {
    constexpr i64 most_guessed_bytes = 512 << 20;
    const auto bytes_at_nominal = [&](const std::string& name) {
        return setup.binder(setup.nominal).argument(*setup.signature.find(name)).contents.bytes();
    };
    for (const BoundArgument& argument : launch.arguments)
        if (setup.guesses.contains(argument.name) && argument.contents.bytes() > most_guessed_bytes &&
            argument.contents.bytes() > bytes_at_nominal(argument.name))
            throw InputError("the guess for {} comes to {} at this size; give it with --arg, or a smaller problem",
                             argument.name, format_bytes(argument.contents.bytes()));
}

void bind_launch(const KernelSetup& setup, const Configuration& configuration, const Device& device, Bench& bench,
                 Trial& trial) {
    Result& result = trial.result;
    Binder binder = setup.binder(configuration);
    trial.problem = result.global = binder.global();
    if (configuration.local) require(broken_device_rule(device, *configuration.local));
    binder.is_wanted();
    const Program program = binder.program();
    if (const auto& local = configuration.local) {
        if (broken_division_rule(result.global, *local) && needs_uniform_groups(device, program.options)) {
            if (const auto why = why_not_padded(setup)) return trial.refuse_padding(*why);
            result.global = padded_to(result.global, *local);
            result.padded = true;
        }
        result.groups = group_counts(result.global, *local);
    }
    const Signature& kernel = setup.signature_in(program, bench);
    trial.launch = setup.launch(configuration, bench);
    trial.launch.global = result.global;
    // On a CPU even an addition is slow once values have decayed to subnormals.
    const auto is_reread = [](const Argument& each) { return each.written && each.read; };
    if (device.type != DeviceType::cpu && std::ranges::any_of(kernel.arguments, is_reread) &&
        std::ranges::all_of(trial.launch.arguments, [](const BoundArgument& each) { return each.same_as.empty(); }) &&
        !bench.uses(program, kernel.name).value_or(KernelUses{}).outputs_steer_work)
        for (BoundArgument& argument : trial.launch.arguments) argument.affects_time = false;
    result.local_memory = local_memory_of(kernel, trial.launch);
    require_modest_guesses(setup, trial.launch);
    require(broken_memory_rule(device, kernel, trial.launch));
    require(broken_kernel_rule(device, kernel, {.max_work_group_size = device.max_work_group_size}, trial.launch));
}

/// Runs a step of planning. What it throws becomes the trial's status.
void attempt(Trial& trial, const std::function<void()>& step) {
    try {
        step();
    } catch (const InputError& error) {
        trial.fail(Status::invalid, error.what());
    } catch (const BuildError& error) {
        trial.fail(Status::build_failed, to_string(error.findings.at(0)));
    }
}

}  // namespace

void model_result(const Device& device, Result& result) {
    if (result.known_local() && result.local_memory)
        result.occupancy = model_occupancy(
            architecture_of(device), {result.known_local().value(), result.registers, result.local_memory->total()});
}

std::vector<Configuration> plan_configurations(const KernelSetup& setup, Bench& bench) {
    auto sizes = listed_local_sizes(setup.experiment, setup.global.dimensions);
    if (sizes.empty()) sizes = default_sizes(setup, bench.device.value(), bench);
    if (const auto current = setup.current(); current && std::ranges::count(sizes, current->local) == 0)
        sizes.push_back(current->local);
    const std::vector<Parameters> combinations = parameter_combinations(setup.experiment);
    if (const i64 count = std::ssize(sizes) * std::ssize(combinations); count > max_configurations)
        throw InputError("{} configurations are more than the limit of {}; list fewer sizes or values", count,
                         max_configurations);
    std::vector<Configuration> configurations;
    for (const Parameters& parameters : combinations)
        for (const auto& size : sizes)
            if (const Configuration each{size, parameters}; setup.binder(each).may_be_wanted())
                configurations.push_back(each);
    if (configurations.empty())
        throw InputError("no local size meets the conditions; loosen them, or list sizes that do");
    return configurations;
}

Trial plan_trial(const KernelSetup& setup, const Configuration& configuration, Bench& bench) {
    Trial trial{
        .result = {.local = configuration.local, .parameters = configuration.parameters, .global = setup.global}};
    trial.result.is_current = setup.current() == configuration;
    attempt(trial, [&] { bind_launch(setup, configuration, bench.device.value(), bench, trial); });
    return trial;
}

void build_trial(const KernelSetup& setup, Trial& trial, Bench& bench) {
    if (!trial.is_viable()) return;
    attempt(trial, [&] {
        Result& result = trial.result;
        const Signature& kernel = setup.signature_in(trial.launch.program, bench);
        trial.limits = limits_of(trial.launch.program, kernel.name, bench);
        result.registers = trial.limits.registers;
        result.spill_bytes = trial.limits.spill_bytes;
        result.local_memory = local_memory_of(kernel, trial.launch, trial.limits.static_local_bytes);
        model_result(bench.device.value(), result);
        require(broken_kernel_rule(bench.device.value(), kernel, trial.limits, trial.launch));
        result.above_reported_limit = result.local && result.local->items() > trial.limits.max_work_group_size;
    });
}

void find_driver_choice(const KernelSetup& setup, Trial& trial, Bench& bench) {
    build_trial(setup, trial, bench);
    if (!trial.is_viable()) return;
    Result& result = trial.result;
    Trial probe = trial;
    attempt_launch(probe, 0, [&] {
        result.driver_local = bench.worker.ask(FindDriverChoice{result.global, trial.limits.max_work_group_size}).local;
    });
    if (result.driver_local) result.groups = group_counts(result.global, *result.driver_local);
    model_result(bench.device.value(), result);
}

bool is_needless_extra(const KernelSetup& setup, const Trial& trial) {
    const Result& result = trial.result;
    return setup.experiment.local.empty() && result.status == Status::invalid && result.local &&
           !all_powers_of_two(*result.local) && broken_division_rule(trial.problem, *result.local);
}

void compile_ahead(const KernelSetup& setup, const std::vector<Configuration>& configurations, double seconds_left,
                   Bench& bench) {
    std::set<Program> seen;
    std::vector<Program> programs;
    for (const Configuration& configuration : configurations) {
        Trial unused;
        attempt(unused, [&] {
            if (configuration.local) require(broken_device_rule(bench.device.value(), *configuration.local));
            if (Program program = setup.binder(configuration).program(); seen.insert(program).second)
                programs.push_back(std::move(program));
        });
    }
    bench.build_ahead(programs, compile_seconds(seconds_left));
    if (programs.size() > 1) bench.inspect(programs[0], programs);
}

}  // namespace wgx
