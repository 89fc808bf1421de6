#include "app/gui/session/baselines.hpp"

#include "core/report/contrast.hpp"

namespace wgx {

void Baselines::add(SharedReport report, std::string title) {
    constexpr std::size_t most_pinned = 3;
    if (std::ranges::any_of(pinned_, [&](const auto& each) { return each.second == report; })) return;
    if (pinned_.size() == most_pinned) pinned_.erase(pinned_.begin());
    pinned_.emplace_back(title.empty() ? fmt::format("baseline {}", ++runs_) : std::move(title), std::move(report));
}

std::vector<std::string> Baselines::titles() const {
    std::vector<std::string> all;
    for (const auto& each : pinned_) all.push_back(each.first);
    return all;
}

SharedReport Baselines::laidOver(const SharedReport& report) const {
    if (!report || pinned_.empty()) return report;
    const auto compared = std::make_shared<Report>(*report);
    for (KernelResults& kernel : compared->kernels) kernel.contrasts.clear();
    for (const auto& [title, baseline] : pinned_)
        if (baseline != report) add_contrasts(*compared, *baseline, title);
    return compared;
}

}  // namespace wgx
