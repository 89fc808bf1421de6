#include "core/report/report.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/experiment/source/build_log.hpp"
#include "core/report/contrast.hpp"
#include "core/sweep/candidates.hpp"

namespace wgx {
namespace {

std::string times_faster(double factor) {
    return factor_text(factor) + " faster";
}

std::string ties_text(const KernelResults& kernel) {
    std::vector<const Result*> ran;
    for (const Result& result : kernel.results)
        if (result.status == Status::ok && result.local) ran.push_back(&result);
    std::ranges::stable_sort(ran, {}, [](const Result* result) { return result->local.value().items(); });
    std::vector<std::string> others;
    for (const Result* const result : ran)
        if (result->tied_with_best && !kernel.is_best(*result)) others.push_back(to_string(result->configuration()));
    if (others.empty()) return "";

    const auto first = std::ranges::find(ran, true, &Result::tied_with_best);
    const auto last = std::find_if_not(first, ran.end(), std::mem_fn(&Result::tied_with_best));
    const bool unbroken = std::none_of(last, ran.end(), std::mem_fn(&Result::tied_with_best));
    if (unbroken && others.size() > 1 && kernel.global.dimensions == 1 && ran[0]->parameters.empty())
        return fmt::format("; {} to {} tie", to_string((*first)->configuration()),
                           to_string((*(last - 1))->configuration()));
    if (others.size() > 3 || !ran[0]->parameters.empty())
        return fmt::format("; it ties with {}", counted(std::ssize(others), "other"));
    return "; it ties with " + prose_list(others);
}

std::string no_winner_text(const KernelResults& kernel) {
    std::map<Status, i64> counts;
    for (const Result& result : kernel.results) ++counts[result.status];
    if (counts.empty()) return fmt::format("{} was not swept.", kernel.name);
    // The status that got furthest says the most: a wrong output matters more than a size that never ran.
    const auto telling = std::ranges::min_element(kernel.results, {}, [](const Result& result) {
        return std::tuple(result.status == Status::invalid ? Status::skipped : result.status, !result.local,
                          result.local ? unusualness(*result.local) : 0);
    });
    if (telling->status == Status::disputed) return fmt::format("No winner for {}: {}.", kernel.name, telling->reason);
    return fmt::format("No winner for {}: no size is ok; {} is {} ({}).", kernel.name,
                       to_string(telling->configuration()), name_of(telling->status), telling->reason);
}

std::string coverage_text(const Report& report) {
    i64 all = 0;
    i64 tried = 0;
    for (const KernelResults& kernel : report.kernels) {
        all += std::ssize(kernel.results);
        tried += std::ssize(kernel.results) - kernel.unreached;
    }
    return tried == all ? ""
                        : fmt::format(" The time budget covered {} of {} configurations ({:.2g}%).", tried, all,
                                      std::min(99.0, 100 * ratio(tried, all)));
}

/// Whether the winner at the main problem size is as good at the others.
std::string holding_text(const Report& report, const KernelResults& kernel) {
    std::vector<std::string> holds;
    std::string exceptions;
    for (const KernelResults& other : report.kernels) {
        if (!other.is_other_global || other.name != kernel.name || other.file != kernel.file) continue;
        const auto same = std::ranges::find(other.results, kernel.best.value().configuration(), &Result::configuration);
        const bool ran = same != other.results.end() && (same->status == Status::ok || same->predicted);
        if (ran && same->tied_with_best) {
            holds.push_back(to_string(other.global));
        } else if (other.best) {
            exceptions += fmt::format(
                " At {}, use {}: {}.", to_string(other.global), to_string(other.best->configuration()),
                ran ? times_faster(time_of(*same) / time_of(*other.best)) : "the first cannot be used there");
        } else {
            exceptions += fmt::format(" At {} there is no winner.", to_string(other.global));
        }
    }
    return (holds.empty() ? "" : fmt::format(" It holds at {}.", prose_list(holds))) + exceptions;
}

std::string winner_text(const Report& report, const KernelResults& kernel, const Result& best) {
    std::vector<std::string> gains;
    const auto current = std::ranges::find_if(
        kernel.results, [](const Result& each) { return each.is_current && each.status == Status::ok; });
    if (current != kernel.results.end()) {
        const std::string own = fmt::format("what your program uses ({})", to_string(current->configuration()));
        gains.push_back(best.is_current           ? "which is what your program uses"
                        : current->tied_with_best ? "as fast as " + own
                                                  : times_faster(time_of(*current) / time_of(best)) + " than " + own);
    } else if (const Result* const baseline = baseline_of(kernel); baseline != nullptr && best.local)
        gains.push_back(baseline->tied_with_best
                            ? "as fast as the driver's choice"
                            : (baseline->predicted ? "a predicted " : "") +
                                  times_faster(time_of(*baseline) / time_of(best)) + " than the driver's choice");
    // Of several forms of a kernel, the first is usually the one that the others set out to beat.
    const auto first = std::ranges::find_if(report.kernels, [&](const KernelResults& other) {
        return &other != &kernel && other.best && !other.is_other_global &&
               (std::ranges::count(report.kernels, false, &KernelResults::is_other_global) == 2 ||
                outputs_agreement(kernel, other) <= Agreement::close);
    });
    if (first != report.kernels.end()) {
        const double factor = time_of(first->best.value()) / time_of(best);
        gains.push_back((factor < 1.02 ? "as fast as " : times_faster(factor) + " than ") +
                        label_of(report, *first, false) +
                        (outputs_agreement(kernel, *first) == Agreement::different ? " (whose output differs)" : ""));
    }
    const bool is_short = std::ranges::count(kernel.findings, "too-short", &Finding::kind) > 0;
    return fmt::format("Use {} with {}{}{}: {}{}{}.{}", label_of(report, kernel, false),
                       best.local ? "local size " : "the ", to_string(best.configuration()),
                       best.padded ? ", padded to " + to_string(best.global) : "", format_duration(time_of(best)),
                       gains.empty() ? "" : ", " + prose_list(gains), ties_text(kernel),
                       is_short ? " That is too short to rank well." : "");
}

}  // namespace

const KernelResults* fastest_kernel(const Report& report) {
    const KernelResults* fastest = nullptr;
    for (const KernelResults& kernel : report.kernels)
        if (kernel.best && !kernel.is_other_global &&
            (fastest == nullptr || time_of(*kernel.best) < time_of(fastest->best.value())))
            fastest = &kernel;
    return fastest;
}

std::string label_of(const Report& report, const KernelResults& kernel, bool with_problem) {
    const auto has_namesake = [&](auto member) {
        return std::ranges::any_of(report.kernels, [&](const KernelResults& other) {
            return other.name == kernel.name && other.*member != kernel.*member;
        });
    };
    return kernel.name + (has_namesake(&KernelResults::file) ? " of " + kernel.file : "") +
           (with_problem && has_namesake(&KernelResults::global) ? " at " + to_string(kernel.global) : "");
}

std::string gain_text(const Finding& finding) {
    if (!finding.gain) return "";
    if (*finding.gain <= 1 + tie_width) return "no gain, " + name_of(finding.gain_basis);
    return fmt::format("{} faster, {}{}", factor_text(*finding.gain), name_of(finding.gain_basis),
                       finding.modelled_for.empty() ? "" : " for " + finding.modelled_for);
}

std::string model_heading(const Finding& finding) {
    return fmt::format(
        "For a GPU, from the {} model. This CPU has no warps, and its caches favour a work-item's own run of "
        "addresses, so these may gain nothing here.",
        finding.modelled_for);
}

namespace {

std::string verdict_on_one_device(const Report& report) {
    if (const KernelResults* const kernel = fastest_kernel(report))
        return (report.stopped ? "Stopped early. " : "") + winner_text(report, *kernel, kernel->best.value()) +
               holding_text(report, *kernel) + (report.stopped ? "" : coverage_text(report));
    if (report.stopped) return "Stopped before any size was measured.";
    if (report.kernels.empty() && !report.errors.empty())
        return (report.errors[0].kind == "set-up" ? "Nothing was swept: " : "The source does not build: ") +
               to_string(report.errors[0]);
    return report.kernels.empty() ? "Nothing was swept." : no_winner_text(report.kernels[0]);
}

}  // namespace

std::string verdict_of(const Report& report) {
    if (report.other_devices.empty()) return verdict_on_one_device(report);
    std::vector<std::string> lines{fmt::format("{}: {}", report.device.name, verdict_on_one_device(report))};
    for (const Report& other : report.other_devices)
        lines.push_back(fmt::format("{}: {}", other.device.name, verdict_on_one_device(other)));
    for (const PortableChoice& choice : report.portable)
        lines.push_back(fmt::format("One size for {} on all of them: {}, at worst {} slower than a device's own best.",
                                    choice.kernel, to_string(Configuration{choice.local, choice.parameters}),
                                    factor_text(choice.worst_slowdown)));
    if (report.portable.empty()) lines.emplace_back("No one size is right on all of them.");
    return join(lines, "\n");
}

std::string method_of(const KernelResults& kernel) {
    if (kernel.reference.empty()) return kernel.screening;
    std::vector<std::string> checks;
    for (const auto& [buffer, how] : kernel.checks) checks.push_back(fmt::format("{} {}", buffer, how));
    std::vector<std::string> sentences{kernel.screening,
                                       fmt::format("Outputs are checked against {}{}{}.", kernel.reference,
                                                   checks.empty() ? "" : ": ", join(checks, "; "))};
    if (kernel.cold_cache) sentences.emplace_back("The caches were emptied before each launch.");
    if (kernel.drift)
        sentences.push_back(
            fmt::format("Times drifted by {:+.0f}% during the race, so it was run again.", 100 * *kernel.drift));
    constexpr std::array endings{"", "Timing stopped once the winner was clear.",
                                 "Timing stopped once more samples would not change the choice among the tied sizes.",
                                 "Timing stopped at its budget, with the best sizes still within the noise."};
    if (kernel.best) sentences.emplace_back(endings.at(static_cast<std::size_t>(kernel.stop_reason)));
    if (kernel.bandwidth) sentences.push_back(to_string(*kernel.bandwidth));
    return trim(join(sentences, " "));
}

}  // namespace wgx
