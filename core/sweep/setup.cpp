#include "core/sweep/setup.hpp"

#include <algorithm>
#include <set>

#include "core/base/text.hpp"
#include "core/device/launch_rules.hpp"
#include "core/experiment/build_log.hpp"
#include "core/experiment/missing_names.hpp"
#include "core/sweep/candidates.hpp"

namespace wgx {
namespace {

constexpr std::size_t most_trial_builds = 4;
constexpr std::size_t most_trial_configurations = 5000;

int dimensions_of(const Experiment& experiment) {
    if (trim(experiment.global).empty()) return 2;
    return blaming("global", "problem size", [&] {
        if (looks_like_extent(experiment.global)) return parse_extent(experiment.global).dimensions;
        return std::min(3, static_cast<int>(split_list(experiment.global).size()));
    });
}

/// Configurations in which to try compiling and evaluating, the most promising first.
std::vector<Configuration> trial_configurations(const Experiment& experiment, int dimensions,
                                                std::optional<Extent> first) {
    std::vector<Extent> sizes;
    for (const auto& size : listed_local_sizes(experiment, dimensions))
        if (size) sizes.push_back(*size);
    std::ranges::stable_sort(sizes, {}, unusualness);
    if (!experiment.reference.empty() && !first) first = parse_extent(experiment.reference);
    if (first)
        sizes.insert(sizes.begin(), blaming("reference", "reference or required size",
                                            [&] { return with_dimensions(*first, dimensions); }));
    std::ranges::copy(power_of_two_sizes(dimensions, 1024), std::back_inserter(sizes));
    std::ranges::copy(default_local_sizes({dimensions, {1 << 20, dimensions > 1 ? 64 : 1, 1}},
                                          {1024, {3, {1024, 1024, 64}}, 8, true}),
                      std::back_inserter(sizes));

    std::vector<Configuration> configurations;
    const std::vector<Parameters> combinations = parameter_combinations(experiment);
    for (const Extent& size : sizes)
        for (const Parameters& parameters : combinations)
            if (configurations.size() < most_trial_configurations) configurations.push_back({size, parameters});
    return configurations;
}

/// The first configuration for which `works` holds. If there is none, throws what the first to throw threw.
Configuration first_working(const std::vector<Configuration>& configurations,
                            const std::function<bool(const Configuration&)>& works) {
    std::exception_ptr first_error;
    for (const Configuration& configuration : configurations) {
        try {
            if (works(configuration)) return configuration;
        } catch (const Error&) {
            if (!first_error) first_error = std::current_exception();
        }
    }
    if (first_error) std::rethrow_exception(first_error);
    return blaming("where", "conditions", []() -> Configuration {
        throw InputError("no local size meets them; loosen them, or list sizes that do");
    });
}

/// Before the signature is known, a condition may name scalars that cannot be worked out yet.
bool may_be_wanted(Binder& binder) {
    try {
        return binder.is_wanted();
    } catch (const InputError&) {
        return true;
    }
}

void require_known_arguments(const ArgumentTexts& texts, const std::set<std::string>& known,
                             const std::vector<std::string>& names) {
    for (const auto& entry : texts)
        if (!known.contains(entry.first))
            throw InputError("there is no argument '{}'; the arguments are {}", entry.first, prose_list(names, 40));
}

}  // namespace

std::vector<std::optional<Extent>> listed_local_sizes(const Experiment& experiment, int dimensions) {
    std::vector<std::optional<Extent>> sizes;
    std::set<std::optional<Extent>> seen;
    for (const std::string& text : experiment.local) {
        std::optional<Extent> size;
        if (text != "driver")
            size = blaming("local", "local size", [&] { return with_dimensions(parse_extent(text), dimensions); });
        if (seen.insert(size).second) sizes.push_back(size);
    }
    return sizes;
}

std::vector<Signature> OpenedExperiment::chosen_kernels() const {
    if (experiment.kernels.empty()) return kernels;
    std::vector<Signature> chosen;
    for (const std::string& name : experiment.kernels)
        if (const auto found = std::ranges::find(kernels, name, &Signature::name);
            found != kernels.end() && std::ranges::count(chosen, name, &Signature::name) == 0)
            chosen.push_back(*found);
    return chosen;
}

OpenedExperiment open_experiment(const Experiment& experiment, Bench& bench) {
    validate(experiment);
    OpenedExperiment opened{experiment, std::make_shared<Materials>(experiment, bench.blobs)};
    int dimensions = dimensions_of(experiment);
    for (const std::string& size : experiment.local)
        if (experiment.global.empty() && size != "driver")
            dimensions = std::max(dimensions, parse_extent(size).dimensions);

    std::set<Program> tried;
    opened.compiled_with =
        first_working(trial_configurations(experiment, dimensions, {}), [&](const Configuration& configuration) {
            const Signature unknown;
            Binder binder(experiment, *opened.materials, unknown, configuration);
            if (!may_be_wanted(binder)) return false;
            const Program program = binder.program();
            if (tried.size() == most_trial_builds || !tried.insert(program).second) return false;
            try {
                opened.kernels = bench.signatures(program);
            } catch (const BuildError& error) {
                throw BuildError(with_missing_macros_gathered(error.findings, opened.materials->source));
            }
            return true;
        });
    if (opened.kernels.empty())
        throw InputError("{} has no __kernel function; if one is inside #if, define its macro with -D",
                         experiment.locate(experiment.source));
    return opened;
}

void require_known_names(const std::vector<OpenedExperiment>& experiments) {
    std::vector<std::string> kernels;
    std::vector<std::string> names;
    std::set<std::string> known;
    for (const OpenedExperiment& opened : experiments)
        for (const Signature& kernel : opened.kernels) {
            kernels.push_back(kernel.name);
            for (const std::string& name : kernel.argument_names()) {
                if (known.insert(name).second) names.push_back(name);
                known.insert(kernel.name + "." + name);
            }
        }
    for (const OpenedExperiment& opened : experiments) {
        const Experiment& experiment = opened.experiment;
        for (const std::string& name : experiment.kernels)
            if (std::ranges::find(kernels, name) == kernels.end())
                throw InputError("there is no kernel '{}'; the kernels are {}", name, prose_list(kernels, 40));
        require_known_arguments(experiment.arguments, known, names);
        blaming("compare", "compare", [&] { require_known_arguments(experiment.compare, known, names); });
        blaming("expected", "expected", [&] { require_known_arguments(experiment.expected, known, names); });
    }
}

std::vector<ArgumentSetup> KernelSetup::arguments() const {
    std::vector<ArgumentSetup> setups;
    for (const Argument& argument : signature.arguments) {
        const std::string* const spec = find_text(experiment.arguments, signature.name, argument.name);
        setups.push_back({argument.name, argument.type, argument.layout.size, spec == nullptr ? "" : *spec});
    }
    return setups;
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
    KernelSetup setup{opened.experiment, opened.materials, kernel};
    const auto trials = trial_configurations(setup.experiment, dimensions_of(setup.experiment), kernel.required_local);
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

}  // namespace wgx
