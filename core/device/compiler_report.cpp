#include "core/device/compiler_report.hpp"

#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr std::string_view entry_heading = "Compiling entry function '";

std::optional<i64> number_before(std::string_view text, std::string_view unit) {
    const auto end = text.find(unit);
    if (end == std::string_view::npos) return std::nullopt;
    const auto start = text.find_last_not_of("0123456789", end - 1) + 1;
    return parse_number<i64>(text.substr(start, end - start));
}

}  // namespace

void read_compiler_report(const std::string& log, const std::string& kernel, KernelLimits& limits) {
    const auto start = log.find(fmt::format("{}{}'", entry_heading, kernel));
    if (start == std::string::npos) return;
    const std::string_view section = std::string_view(log).substr(start, log.find(entry_heading, start + 1) - start);
    limits.registers = number_before(section, " registers");
    limits.spill_bytes = number_before(section, " bytes spill stores");
}

bool has_compiler_report(const std::string& log) {
    return log.find(entry_heading) != std::string::npos;
}

}  // namespace wgx
