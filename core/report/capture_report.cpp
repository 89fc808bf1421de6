#include "core/report/capture_report.hpp"

#include "core/base/text.hpp"

namespace wgx {

std::string use_of(const CapturedKernel& kernel) {
    std::vector<std::string> sizes;
    for (const CapturedSizes& each : kernel.sizes)
        sizes.push_back(fmt::format("{} in groups of {}", to_string(each.global),
                                    each.local ? to_string(*each.local) : "the driver's choice"));
    const std::string time = kernel.device_ns > 0
                                 ? (kernel.is_sampled ? "About " : "") + format_duration(kernel.device_ns)
                                 : "An unknown time";
    return fmt::format("{} in {} {}: {}.", time, kernel.launches, kernel.launches == 1 ? "launch" : "launches",
                       prose_list(sizes, 3));
}

}  // namespace wgx
