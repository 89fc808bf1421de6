#include "core/results/results.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"

namespace wgx {

std::string to_string(const Bandwidth& bandwidth) {
    return fmt::format(
        "The kernel moves {} (modelled) at {:.4g} GB/s, which is {:.0f}% of the {:.0f} GB/s measured for a copy on "
        "this device.",
        format_bytes(bandwidth.bytes), std::round(10 * bandwidth.gigabytes_a_second) / 10, 100 * bandwidth.share(),
        bandwidth.copy_gigabytes_a_second);
}

const Result* baseline_of(const KernelResults& kernel) {
    const auto found = std::ranges::find_if(kernel.results, [&](const Result& result) {
        return !result.local && (result.status == Status::ok || result.predicted) &&
               (!kernel.best || kernel.best->parameters == result.parameters);
    });
    return found == kernel.results.end() ? nullptr : &*found;
}

std::vector<std::pair<i64, double>> fastest_by_items(const KernelResults& kernel) {
    std::map<i64, double> fastest;
    for (const Result& result : kernel.results)
        if (result.local && result.median_ns && (result.status == Status::ok || result.predicted)) {
            double& least = fastest.try_emplace(result.local->items(), *result.median_ns).first->second;
            least = std::min(least, *result.median_ns);
        }
    return {fastest.begin(), fastest.end()};
}

}  // namespace wgx
