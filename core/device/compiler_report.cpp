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

/// The notes are MessagePack, in which a number is one byte below 128, or else a marker and one or two more.
std::optional<i64> number_after(std::string_view notes, std::string_view key) {
    const auto at = notes.find(key);
    if (at == std::string_view::npos || at + key.size() + 3 > notes.size()) return std::nullopt;
    const auto byte = [&](std::size_t index) {
        return i64{static_cast<unsigned char>(notes[at + key.size() + index])};
    };
    if (byte(0) == 0xcd) return byte(1) * 256 + byte(2);
    return byte(0) == 0xcc ? byte(1) : byte(0);
}

}  // namespace

void read_compiler_report(const std::string& log, const std::string& kernel, KernelLimits& limits) {
    const auto start = log.find(fmt::format("{}{}'", entry_heading, kernel));
    if (start == std::string::npos) return;
    const std::string_view section = std::string_view(log).substr(start, log.find(entry_heading, start + 1) - start);
    limits.registers = number_before(section, " registers");
    limits.spill_bytes = number_before(section, " bytes spill stores");
}

void read_code_object(std::string_view binary, const std::string& kernel, KernelLimits& limits) {
    // A kernel's keys are in order, so its counts follow its symbol, which has a length of one or two bytes before it.
    constexpr std::string_view symbol_key = "\xa7.symbol";
    for (auto at = binary.find(symbol_key); at != std::string_view::npos; at = binary.find(symbol_key, at + 1)) {
        const std::string_view notes = binary.substr(at + symbol_key.size());
        if (notes.find(kernel + ".kd") != (kernel.size() + 3 < 32 ? 1 : 2)) continue;
        limits.registers = number_after(notes, ".vgpr_count");
        if (const auto spilled = number_after(notes, ".vgpr_spill_count")) limits.spill_bytes = 4 * *spilled;
    }
}

bool has_compiler_report(const std::string& log) {
    return log.find(entry_heading) != std::string::npos;
}

}  // namespace wgx
