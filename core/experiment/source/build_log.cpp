#include "core/experiment/source/build_log.hpp"

#include <algorithm>
#include <regex>

#include "core/base/text.hpp"

namespace wgx {

std::vector<Finding> build_errors(const std::string& log) {
    // Clang and NVIDIA put the severity after the place; PoCL puts it first.
    static const std::regex place_first(R"(^(.*?):(\d+):\d+: (?:fatal )?error: (.*))");
    static const std::regex severity_first(R"(^(?:fatal )?error: (.*?):(\d+):\d+(?: <Spelling=[^>]*>)?: (.*))");
    constexpr std::size_t longest_line = 1000;
    std::vector<Finding> errors;
    for (std::string line : split(log, '\n')) {
        line.resize(std::min(line.size(), longest_line));
        std::smatch match;
        if (!std::regex_search(line, match, severity_first) && !std::regex_search(line, match, place_first)) continue;
        Finding error{"build-error", match[3], match[1], parse_number<int>(match.str(2))};
        if (std::ranges::find(errors, error) == errors.end()) errors.push_back(std::move(error));
    }
    if (errors.empty()) errors.push_back({.kind = "build-error", .message = trim(log.substr(0, 4 * longest_line))});
    return errors;
}

std::string to_string(const Finding& finding) {
    if (!finding.line) return finding.message;
    return fmt::format("{}:{}: {}", finding.file, *finding.line, finding.message);
}

}  // namespace wgx
