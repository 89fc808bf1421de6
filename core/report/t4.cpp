#include "core/base/json.hpp"
#include "core/report/json_files.hpp"

namespace wgx {
namespace {

Json t4_result(const Report& report, const KernelResults& kernel, const Result& result) {
    // In the order of Status. The schema has no word for a size that was not tried, so those are left out.
    constexpr std::array invalidities{"correct", "correctness", "correctness", "correctness", "constraints",
                                      "compile", "runtime",     "runtime",     "timeout"};
    Json configuration = result.parameters;
    for (int axis = 0; axis < result.global.dimensions; ++axis)
        configuration[fmt::format("block_size_{}", axis_names[axis])] = result.local ? (*result.local)[axis] : 0;
    if (report.kernels.size() > 1) configuration["kernel"] = label_of(report, kernel);
    Json measurements = Json::array();
    const auto add = [&](const char* name, std::optional<double> nanoseconds) {
        if (nanoseconds) measurements.push_back({{"name", name}, {"value", *nanoseconds / 1e6}, {"unit", "ms"}});
    };
    add(result.predicted ? "predicted_time" : "time", result.median_ns);
    add("time_low", result.low_ns);
    add("time_high", result.high_ns);
    return {{"configuration", configuration},
            {"times", Json::object()},
            {"invalidity", invalidities.at(static_cast<std::size_t>(result.status))},
            {"correctness", result.status == Status::ok ? 1 : 0},
            {"measurements", measurements},
            {"objectives", Json::array({"time"})}};
}

}  // namespace

std::string to_t4_text(const Report& report) {
    Json results = Json::array();
    const auto add_all = [&](const Report& each) {
        for (const KernelResults& kernel : each.kernels)
            for (const Result& result : kernel.results) {
                if (result.status == Status::skipped) continue;
                results.push_back(t4_result(each, kernel, result));
                if (!report.other_devices.empty()) results.back()["configuration"]["device"] = each.device.name;
            }
    };
    add_all(report);
    for (const Report& other : report.other_devices) add_all(other);
    return json_text({{"schema_version", "1.0.0"}, {"results", results}});
}

}  // namespace wgx
