#include "app/engine/exports.hpp"

#include "core/base/text.hpp"
#include "core/hosting/host_code.hpp"
#include "core/protocol/helper_process.hpp"
#include "core/report/occupancy_text.hpp"
#include "core/report/results_table.hpp"

namespace wgx {
namespace {

/// A helper does the drawing, so that `wgx` pays for loading Qt only when it is asked for a picture.
std::string render_image(const std::string& figure, ExportFormat format, const std::string& json) {
    constexpr double most_seconds = 120;
    Filtered drawn = run_filter({helper_path("renderer"), figure, name_of(format)}, json, most_seconds);
    if (!drawn.failure.empty())
        throw Error(
            fmt::format("cannot draw the picture: the renderer ended with {}: {}", drawn.failure, trim(drawn.errors)));
    return std::move(drawn.output);
}

}  // namespace

std::string export_bytes(const Report& report, ExportFormat format) {
    if (format >= ExportFormat::host_c) {
        const KernelResults* const winner = fastest_kernel(report);
        if (winner == nullptr) throw Error("there is no winner to write host code for");
        return host_code(*winner, report.device.name,
                         static_cast<HostLanguage>(static_cast<int>(format) - static_cast<int>(ExportFormat::host_c)));
    }
    if (format == ExportFormat::t4) return to_t4_text(report);
    if (format == ExportFormat::csv) return to_csv(results_table(report));
    return format == ExportFormat::json ? to_json_text(report) : render_image("timings", format, to_json_text(report));
}

std::string export_bytes(const OccupancyReport& report, ExportFormat format) {
    if (format == ExportFormat::csv) return to_csv(occupancy_table(report));
    return format == ExportFormat::json ? to_json_text(report)
                                        : render_image("occupancy", format, to_json_text(report));
}

std::string export_bytes(const TraceReport& report, ExportFormat format) {
    if (format == ExportFormat::csv) return to_csv(sites_table(report.all()));
    return format == ExportFormat::json ? to_json_text(report) : render_image("memory", format, pack(report));
}

}  // namespace wgx
