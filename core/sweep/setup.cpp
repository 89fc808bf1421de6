#include "core/sweep/setup.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/device/launch_rules.hpp"
#include "core/experiment/source/build_log.hpp"
#include "core/inference/inference.hpp"
#include "core/sweep/candidates.hpp"

namespace wgx {
namespace {

constexpr std::size_t most_candidates = 14;

int used_dimensions(const std::optional<Extent>& size) {
    int dimensions = 1;
    for (int axis = 1; size && axis < 3; ++axis)
        if ((*size)[axis] > 1) dimensions = axis + 1;
    return dimensions;
}

/// Also puts the configuration in which the kernel behaved best at the front of `trials`.
void fill_in_guesses(KernelSetup& setup, std::vector<Configuration>& trials, Bench& bench) {
    KernelUses uses = setup.uses.value();
    const int dimensions = uses.dimensions = trials.at(0).local.value().dimensions;
    if (uses.written_for && used_dimensions(uses.written_for) > dimensions) uses.written_for.reset();
    if (uses.written_for && !setup.signature.required_local)
        trials.insert(trials.begin() + (setup.experiment.reference.empty() ? 0 : 1),
                      {with_dimensions(*uses.written_for, dimensions), trials[0].parameters});
    if (Draft(setup.experiment, setup.signature, uses).guesses().empty() && !uses.written_for) return;

    // After the most usual sizes come the shapes that kernels are commonly written for.
    std::vector<Configuration> ordered = trials;
    if (dimensions > 1)
        for (const auto& [x, y] : {std::pair{1, 64}, {4, 4}, {64, 1}, {8, 8}, {256, 1}})
            ordered.insert(ordered.begin() + std::min<std::ptrdiff_t>(4, std::ssize(ordered)),
                           {Extent{dimensions, {x, y, 1}}, trials[0].parameters});
    std::vector<Configuration> candidates;
    for (const Configuration& each : ordered) {
        Binder binder = setup.binder(each);
        const bool is_legal =
            (!bench.device || !broken_device_rule(*bench.device, each.local.value())) &&
            (!setup.signature.required_local || setup.signature.required_local->sizes == each.local.value().sizes);
        if (is_legal && binder.may_be_wanted() && std::ranges::count(candidates, each) == 0) candidates.push_back(each);
        if (candidates.size() == most_candidates) break;
    }
    if (candidates.empty()) return;
    const Survey survey = [&](const Experiment& experiment, const Configuration& configuration, i64 steps) {
        const Launch launch = KernelSetup{experiment, setup.materials, setup.signature}.launch(configuration, bench);
        return std::pair(
            launch, bench.analyzer
                        .ask(Screen{{{.launch = launch, .problem = launch.global, .steps = steps, .finds_edge = true}},
                                    bench.device})
                        .launches.at(0));
    };
    Inferred inferred =
        infer(setup.experiment, *setup.materials, setup.signature, uses, candidates, bench.device, survey);
    setup.experiment = std::move(inferred.experiment);
    setup.guesses = std::move(inferred.guesses);
    if (inferred.is_clean && uses.written_for && uses.written_for->sizes == inferred.nominal.local.value().sizes)
        setup.written_for = inferred.nominal.local;
    trials.insert(trials.begin(), inferred.nominal);
}

template <class Value>
bool needs_local_size(const KernelSetup& setup, Value (Binder::*work_out)()) {
    try {
        const Configuration left_to_driver{std::nullopt, setup.nominal.parameters};
        (setup.binder(left_to_driver).*work_out)();
        return false;
    } catch (const NeedsLocalSize&) {
        return true;
    }
}

}  // namespace

std::vector<ArgumentSetup> KernelSetup::arguments() const {
    std::vector<ArgumentSetup> setups;
    for (const Argument& argument : signature.arguments) {
        const std::string* const spec = find_text(experiment.arguments, signature.name, argument.name);
        setups.push_back({argument.name, argument.type, argument.layout.size, spec == nullptr ? "" : *spec,
                          guess_for(argument.name).reason});
        for (const Member& member : argument.layout.members)
            if (const std::string key = argument.name + "." + member.name; guesses.contains(key))
                setups.back().members.push_back(
                    {key, name_of(member.scalar) + (member.count > 1 ? std::to_string(member.count) : ""),
                     size_of(member.scalar) * member.count, guess_for(key).text, guess_for(key).reason});
    }
    return setups;
}

std::optional<Configuration> KernelSetup::current() const {
    if (experiment.current.empty()) return std::nullopt;
    return Configuration{listed_local_sizes({.local = {experiment.current}}, global.dimensions).at(0),
                         nominal.parameters};
}

bool KernelSetup::macros_follow_local_size() const {
    return needs_local_size(*this, &Binder::program);
}

bool KernelSetup::problem_follows_local_size() const {
    return needs_local_size(*this, &Binder::global);
}

const Signature& KernelSetup::signature_in(const Program& program, Bench& bench) const {
    const std::vector<Signature>& kernels = bench.signatures(program);
    const auto found = std::ranges::find(kernels, signature.name, &Signature::name);
    if (found == kernels.end())
        throw BuildError(
            {{.kind = "build-error", .message = "with these macros there is no kernel " + signature.name}});
    return *found;
}

Launch KernelSetup::launch(const Configuration& configuration, Bench& bench) const {
    return Binder(experiment, *materials, signature_in(binder(configuration).program(), bench), configuration).launch();
}

KernelSetup set_up_kernel(const OpenedExperiment& opened, const Signature& kernel, Bench& bench) {
    KernelSetup setup{opened.experiment, opened.materials, kernel, opened.compiled_with};
    const Signature unknown;
    setup.uses = bench.uses(Binder(setup.experiment, *setup.materials, unknown, setup.nominal).program(), kernel.name);
    // A size that follows the local size was only ever the one that the source was compiled with.
    const bool rebuilds = setup.macros_follow_local_size();
    if (setup.uses && rebuilds) setup.uses->written_for.reset();
    if (rebuilds && kernel.required_local && kernel.required_local->sizes[0] == setup.nominal.local.value()[0])
        setup.signature.required_local.reset();
    const int dimensions = dimensions_of(setup.experiment, std::max(setup.uses ? setup.uses->dimensions : 1,
                                                                    used_dimensions(setup.signature.required_local)));
    std::vector<Configuration> trials =
        trial_configurations(setup.experiment, dimensions, setup.signature.required_local);
    if (setup.uses) fill_in_guesses(setup, trials, bench);
    setup.nominal = first_working(trials, [&](const Configuration& configuration) {
        Binder binder = setup.binder(configuration);
        setup.global = binder.global();
        if (!binder.is_wanted()) return false;
        const Launch launch = binder.launch();
        for (const BoundArgument& argument : launch.arguments) binder.expected(argument);
        if (const auto broken = bench.device ? broken_memory_rule(*bench.device, kernel, launch) : std::nullopt)
            throw InputError("{}", *broken);
        return true;
    });
    return setup;
}

KernelSetup at_other_global(KernelSetup setup, const std::string& other) {
    return blaming("other_globals", "other problem size " + other, [&] {
        const Launch before = setup.binder(setup.nominal).launch();
        std::string& global = setup.experiment.global;
        if (other.starts_with('*') || other.starts_with('/')) {
            std::vector<std::string> axes =
                split_list(looks_like_extent(global) ? replace_all(to_string(setup.global), "x", ",") : global);
            for (std::string& axis : axes) axis = fmt::format("max(1, ({}){})", axis, other);
            global = join(axes, ", ");
        } else {
            global = other;
        }
        const int dimensions = setup.global.dimensions;
        try {
            setup.global = setup.binder(setup.nominal).global();
        } catch (const InputError& error) {
            throw InputError("{}", error.what());
        }
        if (setup.global.dimensions != dimensions)
            throw InputError("it must have {} like the first", counted(dimensions, "dimension"));
        if (const Launch after = setup.binder(setup.nominal).launch();
            after.global != before.global && same_arguments(before, after) && !(setup.uses && setup.uses->range_line))
            throw InputError(
                "no argument follows the problem size, so the work would not change; write sizes such as n=global.x");
        setup.guesses.erase(range_key);
        setup.is_other_global = true;
        return setup;
    });
}

}  // namespace wgx
