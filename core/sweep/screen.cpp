#include "core/sweep/screen.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr i64 screening_steps = 2'000'000;

std::string with_line(const Finding& finding) {
    const bool names_its_line =
        !finding.line || finding.message.find(fmt::format("at line {}", *finding.line)) != std::string::npos;
    return names_its_line ? finding.message : fmt::format("at line {}, {}", *finding.line, finding.message);
}

std::string padding_remedy(const Finding& fault) {
    const std::string line = std::to_string(fault.line.value_or(0));
    if (fault.kind == "divergent-barrier")
        return fmt::format(
            "the added work-items would skip the barrier at line {}. To allow padding, let them reach it, and guard "
            "only the accesses",
            line);
    return fmt::format(
        "the added work-items would reach memory at line {}. To allow padding, pass the problem size as an argument "
        "and skip that line where an id is past it",
        line);
}

bool forbids_launch(const KernelSetup& setup, const Finding& finding) {
    return is_fault(finding) && !(finding.kind == "race" && setup.experiment.allow_races);
}

/// What to change, if padding is not shown to be safe.
std::optional<std::string> padding_objection(const KernelSetup& setup, const Screened& screened) {
    for (const Finding& each : screened.padding_findings)
        if (forbids_launch(setup, each) || each.kind == "padding-writes") return padding_remedy(each);
    for (const Finding& each : screened.padding_findings)
        if (each.kind == "unsupported" || each.kind == "budget")
            return "the analyzer could not show that padding is safe; if it is, use --pad always";
    return std::nullopt;
}

void judge_screening(const KernelSetup& setup, const Screened& screened, Trial& trial) {
    const auto forbids = [&](const Finding& finding) { return forbids_launch(setup, finding); };
    trial.screening = screened.findings;
    trial.screened_whole = screened.finished;
    const bool padding_is_users = setup.experiment.padding == Padding::always;
    if (padding_is_users)
        std::ranges::copy_if(screened.padding_findings, std::back_inserter(trial.screening), is_fault);
    if (const auto fault = std::ranges::find_if(trial.screening, forbids); fault != trial.screening.end())
        return trial.fail(
            Status::unsafe,
            with_line(*fault) + (fault->kind == "race" ? ". If the race is intended, use --allow-races" : ""));
    if (!trial.result.padded || padding_is_users) return;

    if (const auto objection = padding_objection(setup, screened)) trial.refuse_padding(*objection);
}

Finding assumption(const std::string& message) {
    return {"assumes", message};
}

std::optional<Finding> find_assumption(const std::vector<const Trial*>& trials) {
    std::vector<Extent> good;
    std::vector<Extent> bad;
    for (const Trial* const trial : trials) {
        const Result& result = trial->result;
        if (!result.local || trial->hidden) continue;
        if (result.status == Status::ok && std::ranges::count(good, *result.local) == 0) good.push_back(*result.local);
        if (result.status == Status::wrong || result.status == Status::unsafe) bad.push_back(*result.local);
    }
    std::erase_if(bad, [&](const Extent& size) { return std::ranges::count(good, size) > 0; });
    if (good.empty() || bad.empty()) return std::nullopt;
    const auto separates = [&](const auto& property) {
        return std::ranges::all_of(good, property) && std::ranges::none_of(bad, property);
    };
    const i64 least = std::ranges::min(good, {}, &Extent::items).items();
    const i64 most = std::ranges::max(good, {}, &Extent::items).items();
    if (good.size() == 1 && !separates(all_powers_of_two))
        return assumption(
            fmt::format("The kernel is written for {0}: no other size tried is right. Declare that with "
                        "reqd_work_group_size, or take "
                        "the size from a macro, as in -D 'TILE={{local.x}}'.",
                        to_string(good[0])));
    if (separates(all_powers_of_two))
        return assumption(
            "The kernel is right only for powers of two. Other sizes run without complaint and give wrong results.");
    if (good[0].dimensions > 1 && separates([](const Extent& size) { return size[0] == size[1]; }))
        return assumption("The kernel is right only for square work-groups.");
    const bool only_powers =
        std::ranges::all_of(good, all_powers_of_two) && !std::ranges::all_of(bad, all_powers_of_two);
    if (separates([&](const Extent& size) {
            return size.items() >= least && size.items() <= most && (!only_powers || all_powers_of_two(size));
        }))
        return assumption(fmt::format("The kernel is right only for {}groups of {} work-items.",
                                      only_powers ? "power-of-two " : "",
                                      least == most ? std::to_string(most) : fmt::format("{} to {}", least, most)));
    return std::nullopt;
}

}  // namespace

void screen_trials(const KernelSetup& setup, const std::vector<Trial*>& trials, Bench& bench) {
    Screen request{.device = bench.device};
    std::vector<Trial*> screened_trials;
    // For a kernel that cannot tell one local size from another, one launch's findings serve all that are alike.
    std::vector<std::size_t> findings_from;
    for (Trial* const trial : trials) {
        if (!trial->is_viable()) continue;
        if (!setup.uses || (!trial->result.known_local() && setup.uses->sees_groups)) {
            if (trial->result.padded && setup.experiment.padding != Padding::always)
                trial->refuse_padding("the analyzer cannot read this kernel; if padding is safe, use --pad always");
            continue;
        }
        ScreenedLaunch each{trial->launch, trial->problem, screening_steps};
        each.launch.local = trial->result.known_local().value_or(Extent{trial->problem.dimensions});
        const std::size_t previous = findings_from.empty() ? 0 : findings_from.back();
        each.padding_only = !setup.uses->sees_groups && !findings_from.empty() &&
                            request.launches[previous].problem == each.problem &&
                            same_arguments(request.launches[previous].launch, each.launch);
        findings_from.push_back(each.padding_only ? previous : request.launches.size());
        request.launches.push_back(std::move(each));
        screened_trials.push_back(trial);
    }
    if (request.launches.empty()) return;

    std::vector<Screened> outcomes(request.launches.size());
    try {
        outcomes = bench.analyzer.ask(request).launches;
    } catch (const Error& error) {
        const Finding failure{"unsupported", fmt::format("the analyzer failed: {}", error.what())};
        std::ranges::fill(outcomes, Screened{.findings = {failure}, .padding_findings = {failure}});
    }
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        outcomes[i].findings = outcomes[findings_from[i]].findings;
        outcomes[i].finished = outcomes[i].finished && outcomes[findings_from[i]].finished;
        judge_screening(setup, outcomes[i], *screened_trials[i]);
    }
}

bool padding_is_safe(const KernelSetup& setup, const Launch& launch, const Extent& problem, Bench& bench) {
    try {
        const Screen request{{{launch, problem, screening_steps / 10, true}}, bench.device};
        return !padding_objection(setup, bench.analyzer.ask(request).launches.at(0));
    } catch (const Error&) {
        return false;
    }
}

std::vector<Finding> screening_findings(const std::vector<const Trial*>& trials) {
    std::vector<Finding> findings;
    std::vector<std::vector<std::string>> sizes;
    i64 screened = 0;
    for (const Trial* const trial : trials) {
        if (trial->hidden) continue;
        screened += trial->screened_whole ? 1 : 0;
        for (const Finding& finding : trial->screening) {
            const auto known = std::ranges::find_if(findings,
                                                    [&](const Finding& each) {
                                                        return each.kind == finding.kind && each.line == finding.line;
                                                    }) -
                               findings.begin();
            if (known == std::ssize(findings)) {
                findings.push_back(finding);
                sizes.emplace_back();
            }
            const std::string size = trial->label();
            if (sizes[known].empty() || sizes[known].back() != size) sizes[known].push_back(size);
        }
    }
    for (std::size_t i = 0; i < findings.size(); ++i) {
        Finding& finding = findings[i];
        finding.message = fmt::format(
            "{}: {}.",
            std::ssize(sizes[i]) >= screened && screened > 1 ? "At every size" : "At " + prose_list(sizes[i], 1),
            finding.message);
        if (finding.kind == "unsupported") finding.kind = "not-screened";
    }
    if (auto found = find_assumption(trials)) findings.insert(findings.begin(), std::move(*found));
    return findings;
}

std::string screening_summary(const std::vector<const Trial*>& trials) {
    i64 whole = 0;
    i64 partly = 0;
    i64 unread = 0;
    for (const Trial* const trial : trials) {
        if (trial->hidden || (!trial->is_viable() && trial->result.status != Status::unsafe)) continue;
        const bool is_read =
            trial->screened_whole && std::ranges::count(trial->screening, "unsupported", &Finding::kind) == 0;
        if (!is_read) ++unread;
        if (is_read) ++(trial->screened_whole.value() ? whole : partly);
    }
    if (whole + partly == 0)
        return unread == 0 ? "" : "The kernel was not screened for faults, as the analyzer cannot read it.";
    return fmt::format("Sample groups of {} were screened for faults before launch{}{}.",
                       counted(whole + partly, "size"),
                       partly > 0 ? fmt::format(", {} of them only as far as a budget allowed", partly) : "",
                       unread > 0 ? fmt::format("; {} could not be", unread) : "");
}

}  // namespace wgx
