#include "core/sweep/explain.hpp"

#include <filesystem>

#include "core/advice/cost_model.hpp"
#include "core/advice/launch_advice.hpp"
#include "core/advice/memory_advice.hpp"
#include "core/base/text.hpp"
#include "core/sweep/screen.hpp"
#include "core/sweep/tracing.hpp"

namespace wgx {
namespace {

std::optional<Trace> trace_for_advice(const KernelSetup& setup, const Result& best, Bench& bench) {
    const Device& device = bench.device.value();
    const bool is_cpu = device.type == DeviceType::cpu;
    try {
        return trace_kernel(setup,
                            glance_at(is_cpu ? Configuration{setup.nominal.local, best.parameters}
                                             : Configuration{best.known_local(), best.parameters},
                                      device),
                            bench);
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::optional<Bandwidth> bandwidth_of(const Trace& trace, const Result& best, Bench& bench) {
    // Below this, the fixed cost of a launch hides the rate.
    constexpr i64 fewest_bytes = 4 << 20;
    const i64 bytes = launch_bytes(trace);
    if (!trace.complete || bytes < fewest_bytes) return std::nullopt;
    try {
        return Bandwidth{bytes, static_cast<double>(bytes) / time_of(best), bench.copy_rate(bytes)};
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// The same set-up with one more work-item along each axis. Nothing if its arguments cannot follow.
std::optional<Trial> with_larger_problem(const KernelSetup& setup, const Trial& winner, Bench& bench) {
    try {
        Trial larger = plan_trial(at_other_global(setup, "*1+1"), winner.result.configuration(), bench);
        return larger.is_viable() ? std::optional(larger) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

/// The problem may divide evenly, in which case the sweep never asked.
bool may_pad(const KernelSetup& setup, const Trial& winner, const std::optional<Trial>& larger, Bench& bench) {
    if (winner.result.padded || setup.experiment.padding == Padding::always) return true;
    if (!winner.result.local || setup.experiment.padding == Padding::never || !setup.uses || setup.uses->range_line)
        return false;
    if (larger && larger->result.padded) return padding_is_safe(setup, larger->launch, larger->problem, bench);
    Launch wider = winner.launch;
    for (int axis = 0; axis < wider.global.dimensions; ++axis) wider.global.sizes[axis] += (*wider.local)[axis];
    return padding_is_safe(setup, wider, winner.problem, bench);
}

/// Whether a macro or a `__local` size, which the host code holds as constants, depends on the problem size.
bool holds_only_for_this_problem(const KernelSetup& setup, const Trial& winner) {
    try {
        const Configuration configuration = winner.result.configuration();
        const Launch doubled = at_other_global(setup, "*2").binder(configuration).launch();
        return doubled.program != winner.launch.program ||
               !std::ranges::equal(doubled.arguments, winner.launch.arguments,
                                   [](const BoundArgument& a, const BoundArgument& b) {
                                       return a.kind != ArgumentKind::local || a.contents.count == b.contents.count;
                                   });
    } catch (const InputError&) {
        return false;
    }
}

std::optional<i64> whole_number_of(const BoundArgument& bound, const Argument& declared) {
    if (bound.kind == ArgumentKind::local) return bound.contents.bytes();
    if (!declared.is_integer()) return std::nullopt;
    return as_integer(load_scalar(declared.layout.members[0].scalar, std::as_bytes(std::span(bound.value)).data()));
}

/// Whether the host could launch one in place of the other, changing only what a choice holds.
bool can_stand_in(const Trial& trial, const Trial& winner, const Signature& kernel) {
    if (trial.problem != winner.problem || trial.result.parameters != winner.result.parameters) return false;
    for (std::size_t i = 0; i < kernel.arguments.size(); ++i)
        if (!whole_number_of(winner.launch.arguments[i], kernel.arguments[i]) &&
            trial.launch.arguments.at(i).value != winner.launch.arguments[i].value)
            return false;
    return true;
}

std::string host_options(const Source& source) {
    std::string options = source.options;
    for (const std::string& folder : source.header_folders) {
        const std::string whole = std::filesystem::absolute(folder.empty() ? "." : folder).lexically_normal().string();
        options += whole.find(' ') == std::string::npos ? " -I " + whole : " -I \"" + whole + "\"";
    }
    return trim(options);
}

}  // namespace

void explain_winner(const KernelSetup& setup, Bench& bench, KernelResults& results) {
    const Result& best = results.best.value();
    const std::optional<Trace> trace = setup.uses ? trace_for_advice(setup, best, bench) : std::nullopt;
    if (trace) results.bandwidth = bandwidth_of(*trace, best, bench);
    std::ranges::move(sweep_advice(results, bench.device.value(), trace), std::back_inserter(results.findings));
    sort_findings(results.findings);
}

Recipe recipe_for(const KernelSetup& setup, const CheckedTrial& winner,
                  const std::vector<const CheckedTrial*>& fastest_first, Bench& bench) {
    const Signature& kernel = setup.signature_in(winner.launch.program, bench);
    std::vector<const Trial*> chain{&winner};
    for (const Trial* const trial : fastest_first)
        if (const auto& last = chain.back()->result.local; last && trial->result.local &&
                                                           2 * trial->result.local->items() <= last->items() &&
                                                           can_stand_in(*trial, winner, kernel))
            chain.push_back(trial);

    const Experiment& experiment = setup.experiment;
    Recipe recipe{experiment.before, host_options(setup.materials->source), winner.problem, false,
                  holds_only_for_this_problem(setup, winner)};
    recipe.may_pad = may_pad(setup, winner,
                             recipe.is_problem_fixed ? std::nullopt : with_larger_problem(setup, winner, bench), bench);
    recipe.files.push_back(experiment.source);
    recipe.files.insert(recipe.files.end(), experiment.after.begin(), experiment.after.end());
    for (const Trial* const trial : chain)
        recipe.choices.push_back({trial->result.local, trial->launch.program.macros});
    for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
        RecipeArgument& argument = recipe.arguments.emplace_back(RecipeArgument{kernel.arguments[i]});
        const auto number_in = [&](const Trial* trial) {
            return whole_number_of(trial->launch.arguments[i], argument.declared);
        };
        argument.follows_choice =
            argument.declared.kind == ArgumentKind::local ||
            std::ranges::any_of(chain, [&](const Trial* each) { return number_in(each) != number_in(&winner); });
        for (std::size_t c = 0; c < chain.size(); ++c) {
            argument.elements = std::max(argument.elements, chain[c]->launch.arguments[i].contents.count);
            if (argument.follows_choice) recipe.choices[c].values.push_back(number_in(chain[c]).value());
        }
    }
    return recipe;
}

}  // namespace wgx
