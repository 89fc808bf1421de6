#include "core/sweep/opening.hpp"

#include <algorithm>
#include <set>

#include "core/base/text.hpp"
#include "core/experiment/source/build_log.hpp"
#include "core/experiment/source/missing_names.hpp"
#include "core/inference/draft.hpp"
#include "core/sweep/candidates.hpp"

namespace wgx {
namespace {

constexpr std::size_t most_trial_builds = 4;

void refuse_argument(const Experiment& experiment, const std::string& table, const std::string& name,
                     const std::vector<std::string>& names) {
    InputError error("{}{}there is no argument '{}'; the arguments are {}",
                     experiment.notes.place_of(table + "." + name), table == "arguments" ? "" : table + ": ", name,
                     prose_list(names, 40));
    if (table != "arguments") error.setting = table;
    throw InputError(std::move(error));
}

/// The listed sizes, or the powers of two that the default set has on any device. None if a search will choose.
std::vector<Configuration> likely_configurations(const Experiment& experiment, int dimensions) {
    constexpr std::size_t most_sizes = 128;
    std::vector<std::optional<Extent>> sizes = listed_local_sizes(experiment, dimensions);
    if (sizes.empty() && dimensions < 3)
        std::ranges::copy(power_of_two_sizes(dimensions, 1024), std::back_inserter(sizes));
    std::vector<Configuration> configurations;
    if (experiment.global.empty() || experiment.budget_seconds || !experiment.parameters.empty() ||
        sizes.size() > most_sizes)
        return configurations;
    for (const auto& size : sizes)
        if (size) configurations.push_back({size});
    return configurations;
}

}  // namespace

std::vector<Signature> OpenedExperiment::chosen_kernels() const {
    if (experiment.kernels.empty()) return kernels;
    std::vector<Signature> chosen;
    for (const std::string& name : experiment.kernels)
        if (const auto found = std::ranges::find(kernels, name, &Signature::name);
            found != kernels.end() && std::ranges::count(chosen, name, &Signature::name) == 0)
            chosen.push_back(*found);
    return chosen;
}

OpenedExperiment open_experiment(const Experiment& written, Bench& bench) {
    const Experiment experiment = suited_to(written, bench.device && bench.device->type != DeviceType::cpu);
    validate(experiment);
    OpenedExperiment opened{experiment, std::make_shared<Materials>(experiment, bench.blobs)};
    const int dimensions = dimensions_of(experiment, 2);
    std::set<Program> tried;
    opened.compiled_with =
        first_working(trial_configurations(experiment, dimensions, {}), [&](const Configuration& configuration) {
            const Signature unknown;
            Binder binder(experiment, *opened.materials, unknown, configuration);
            if (!binder.may_be_wanted()) return false;
            const Program program = binder.program();
            if (tried.size() == most_trial_builds || !tried.insert(program).second) return false;
            bench.build_ahead({program}, 1);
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
                if (const Argument& argument = *kernel.find(name);
                    argument.kind == ArgumentKind::value && argument.layout.is_struct())
                    for (const Member& member : argument.layout.members) {
                        const std::string key = name + "." + member.name;
                        known.insert({key, kernel.name + "." + key});
                        if (find_text(opened.experiment.arguments, kernel.name, name) != nullptr &&
                            find_text(opened.experiment.arguments, kernel.name, key) != nullptr)
                            throw InputError(
                                "both {} and its member {} are given; give the whole struct or its members", name, key);
                    }
            }
        }
    for (const OpenedExperiment& opened : experiments) {
        const Experiment& experiment = opened.experiment;
        for (const std::string& name : experiment.kernels)
            if (std::ranges::find(kernels, name) == kernels.end())
                throw InputError("there is no kernel '{}'; the kernels are {}", name, prose_list(kernels, 40));
        for (const auto& [table, texts] : {std::pair("arguments", &experiment.arguments),
                                           {"compare", &experiment.compare},
                                           {"expected", &experiment.expected}})
            for (const auto& entry : *texts)
                if (!known.contains(entry.first)) refuse_argument(experiment, table, entry.first, names);
    }
}

void compile_before_device(const Experiment& experiment, Helper& analyzer, BlobStore& blobs) try {
    Materials materials(experiment, blobs);
    const int dimensions = dimensions_of(experiment, 2);
    const Signature unknown;
    std::set<Program> programs;
    const auto add_if_wanted = [&](const Configuration& configuration) {
        Binder binder(experiment, materials, unknown, configuration);
        return binder.may_be_wanted() && (programs.insert(binder.program()), true);
    };
    first_working(trial_configurations(experiment, dimensions, {}), add_if_wanted);
    for (const Configuration& each : likely_configurations(experiment, dimensions)) add_if_wanted(each);
    analyzer.tell(Prepare{materials.source.text, {programs.begin(), programs.end()}});
} catch (const InputError&) {
    // Opening the experiment says what is wrong with it.
}

}  // namespace wgx
