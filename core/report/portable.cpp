#include "core/report/portable.hpp"

#include <algorithm>

namespace wgx {
namespace {

/// Each right configuration's time over the best.
std::map<Configuration, double> slowdowns_on(const Report& report, const KernelResults& kernel) {
    std::map<Configuration, double> slowdowns;
    for (const KernelResults& each : report.kernels) {
        if (each.name != kernel.name || each.file != kernel.file || each.is_other_global || !each.best) continue;
        for (const Result& result : each.results)
            if (result.status == Status::ok && result.local)
                slowdowns[result.configuration()] = std::max(1.0, time_of(result) / time_of(*each.best));
    }
    return slowdowns;
}

}  // namespace

std::vector<PortableChoice> portable_choices(const Report& report) {
    std::vector<PortableChoice> choices;
    for (const KernelResults& kernel : report.kernels) {
        if (kernel.is_other_global || report.other_devices.empty()) continue;
        std::map<Configuration, double> worst = slowdowns_on(report, kernel);
        for (const Report& other : report.other_devices) {
            const auto there = slowdowns_on(other, kernel);
            std::erase_if(worst, [&](const auto& entry) { return !there.contains(entry.first); });
            for (auto& [configuration, slowdown] : worst) slowdown = std::max(slowdown, there.at(configuration));
        }
        const auto least = std::ranges::min_element(worst, {}, [](const auto& entry) { return entry.second; });
        if (least != worst.end())
            choices.push_back({kernel.name, least->first.local.value(), least->first.parameters, least->second});
    }
    return choices;
}

}  // namespace wgx
