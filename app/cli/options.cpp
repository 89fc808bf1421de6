#include "app/cli/options.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/experiment/experiment_file.hpp"

namespace wgx {
namespace {

void append_all(std::vector<std::string>& to, const std::vector<std::string>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

std::vector<std::string> comma_separated(const std::vector<std::string>& lists) {
    std::vector<std::string> items;
    for (const std::string& list : lists) append_all(items, split(list, ','));
    return items;
}

void assign_all(ArgumentTexts& texts, std::vector<std::string> assignments, std::string_view shape) {
    // Shared entries go first, so that they do not drop a single kernel's from the same command.
    std::ranges::stable_partition(assignments,
                                  [](const std::string& each) { return each.find('.') >= each.find('='); });
    for (const std::string& assignment : assignments) {
        const auto [name, text] = split_assignment(assignment, shape);
        override_text(texts, name, text);
    }
}

void apply_flags(const ExperimentFlags& flags, Experiment& experiment) {
    if (!flags.kernels.empty()) experiment.kernels = comma_separated(flags.kernels);
    if (!flags.local.empty()) experiment.local = comma_separated(flags.local);
    if (flags.padding)
        experiment.padding = blaming("pad", "--pad", [&] { return parse_enum<Padding>(*flags.padding); });
    if (flags.tolerance) experiment.tolerance = flags.tolerance;
    experiment.global = flags.global.value_or(experiment.global);
    experiment.options = flags.options.value_or(experiment.options);
    experiment.reference = flags.reference.value_or(experiment.reference);
    experiment.timeout_seconds = flags.timeout_seconds.value_or(experiment.timeout_seconds);
    experiment.allow_races = experiment.allow_races || flags.allow_races;
    if (flags.budget_seconds) experiment.budget_seconds = flags.budget_seconds;
    experiment.thorough = experiment.thorough || flags.thorough;
    experiment.cold_cache = experiment.cold_cache || flags.cold_cache;
    experiment.seed = flags.seed.value_or(experiment.seed);
    if (!flags.offset.empty()) experiment.offset = flags.offset;
    experiment.current = flags.current.value_or(experiment.current);
    if (flags.global) experiment.gpu_global.clear();
    if (!flags.other_globals.empty()) experiment.other_globals = flags.other_globals;
    append_all(experiment.defines, flags.defines);
    append_all(experiment.include_folders, flags.include_folders);
    append_all(experiment.before, flags.before);
    append_all(experiment.after, flags.after);
    append_all(experiment.where, flags.where);
    for (const std::string& parameter : flags.parameters) add_parameter(experiment, parameter);
    assign_all(experiment.arguments, flags.arguments, "NAME=SPEC");
    assign_all(experiment.compare, flags.compare, "BUFFER=sum");
    assign_all(experiment.expected, flags.expected, "BUFFER=file(PATH)");
}

}  // namespace

std::vector<Target> targets_from(const Options& options) {
    std::vector<Target> targets;
    for (const std::string& text : options.devices) {
        // Some devices have a clock rate after " @ " in their names.
        const auto at = text.find(" @ ") == std::string::npos ? text.find('@') : std::string::npos;
        targets.emplace_back(text.substr(0, at), at == std::string::npos ? options.via : text.substr(at + 1));
    }
    if (targets.empty()) targets.emplace_back("", options.via);
    return targets;
}

std::vector<Experiment> experiments_from(const Options& options) {
    std::vector<Experiment> experiments;
    for (const std::string& file : options.files) {
        // Paths in flags start at the current folder, so the file's own are made to start there too.
        experiments.push_back(moved_to(load_experiment(file), ""));
        apply_flags(options.flags, experiments.back());
    }
    return experiments;
}

}  // namespace wgx
