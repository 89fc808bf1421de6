#include "core/report/contrast.hpp"

#include <algorithm>
#include <set>

#include "core/advice/memory_advice.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

Contrast contrast_of(const KernelResults& kernel, const KernelResults& earlier, std::string title) {
    const Result& now = kernel.best.value();
    const Result& then = earlier.best.value();
    const auto low = [](const Result& each) { return std::max(1.0, each.low_ns.value_or(each.min_ns.value_or(0))); };
    const auto high = [](const Result& each) { return std::max(1.0, each.high_ns.value_or(each.max_ns.value_or(0))); };
    const bool same_problem = kernel.global == earlier.global && kernel.cold_cache == earlier.cold_cache;
    return {std::move(title),
            time_of(then),
            time_of(then) / time_of(now),
            low(then) / high(now),
            high(then) / low(now),
            outputs_agreement(kernel, earlier),
            same_problem,
            kernel.name == earlier.name,
            fastest_by_items(earlier)};
}

/// The kinds of advice that a change to the kernel's code would answer.
std::set<std::string> code_advice_of(const KernelResults& kernel) {
    std::set<std::string> kinds;
    for (const Finding& finding : kernel.findings)
        if (finding.gain && !finding.buffer.empty()) kinds.insert(finding.kind);
    return kinds;
}

/// A kernel that computes the same, and whose findings differ only by lacking this kind.
const KernelResults* mended_form_of(const KernelResults& kernel, const std::string& kind, const Report& report) {
    std::set<std::string> others = code_advice_of(kernel);
    others.erase(kind);
    for (const KernelResults& other : report.kernels) {
        if (other.best && !other.is_other_global && outputs_agreement(kernel, other) <= Agreement::close &&
            code_advice_of(other) == others)
            return &other;
    }
    return nullptr;
}

}  // namespace

Agreement outputs_agreement(const KernelResults& a, const KernelResults& b) {
    if (a.outputs.size() == 1 && b.outputs.size() == 1)
        return agreement_of(a.outputs.begin()->second, b.outputs.begin()->second);
    std::optional<Agreement> worst;
    for (const auto& [name, print] : a.outputs)
        if (b.outputs.contains(name))
            worst = std::max(worst.value_or(Agreement::identical), agreement_of(print, b.outputs.at(name)));
    return worst.value_or(Agreement::unknown);
}

void add_contrasts(Report& report, const Report& baseline, const std::string& title) {
    for (KernelResults& kernel : report.kernels) {
        const auto likeness = [&](const KernelResults& each) {
            return std::tuple(each.best.has_value(), each.name == kernel.name, each.global == kernel.global,
                              each.file == kernel.file, each.best ? -time_of(*each.best) : 0);
        };
        const auto match = std::ranges::max_element(baseline.kernels, {}, likeness);
        if (!kernel.best || match == baseline.kernels.end() || !match->best ||
            (kernel.is_other_global && match->global != kernel.global))
            continue;
        std::string name = match->name == kernel.name ? title : fmt::format("{} of {}", match->name, title);
        if (baseline.device.name != report.device.name) name += " on " + baseline.device.name;
        kernel.contrasts.push_back(contrast_of(kernel, *match, name));
        // A lone kernel may have been renamed.
        kernel.contrasts.back().is_same_kernel |= report.kernels.size() == 1 && baseline.kernels.size() == 1;
    }
}

std::string to_string(const Contrast& contrast) {
    constexpr std::array outputs{"the outputs are identical", "the outputs agree within rounding",
                                 "the outputs cannot be compared", "the outputs DIFFER"};
    const bool is_clear =
        std::abs(std::log(contrast.speed_up)) > tie_width && (contrast.low_speed_up > 1 || contrast.high_speed_up < 1);
    const std::string speed = !is_clear               ? "as fast as"
                              : contrast.speed_up > 1 ? factor_text(contrast.speed_up) + " faster than"
                                                      : factor_text(1 / contrast.speed_up) + " slower than";
    return fmt::format("{} {} ({}{}); {}", speed, contrast.baseline, format_duration(contrast.baseline_ns),
                       contrast.same_problem ? "" : ", with another global size or cache mode",
                       outputs.at(static_cast<std::size_t>(contrast.outputs)));
}

void measure_gains(Report& report) {
    for (KernelResults& kernel : report.kernels) {
        for (Finding& finding : kernel.findings) {
            const KernelResults* const mended =
                finding.gain && !finding.buffer.empty() ? mended_form_of(kernel, finding.kind, report) : nullptr;
            if (mended == nullptr) continue;
            const double gain = time_of(kernel.best.value()) / time_of(mended->best.value());
            const std::string speed = gain > 1 + tie_width   ? factor_text(gain) + " faster"
                                      : gain < 1 - tie_width ? factor_text(1 / gain) + " slower"
                                                             : "no faster";
            finding.remedy += fmt::format(" {} computes the same without this, and on this device it is {}.",
                                          label_of(report, *mended), speed);
            if (!finding.modelled_for.empty()) continue;
            finding.gain = gain;
            finding.gain_basis = GainBasis::measured;
        }
        sort_findings(kernel.findings);
    }
}

}  // namespace wgx
