#include "core/experiment/source/missing_names.hpp"

#include <algorithm>
#include <regex>

#include "core/base/text.hpp"

namespace wgx {
namespace {

/// Only a name in capitals, or a type's, is likely to be a macro and not a slip of the keyboard.
std::optional<std::string> missing_name(const Finding& error) {
    static const std::regex pattern(
        R"(^(?:use of undeclared identifier '([A-Z_][A-Z0-9_x]*)'|unknown type name '(\w+)'))");
    std::smatch match;
    if (!std::regex_search(error.message, match, pattern)) return std::nullopt;
    return match[1].matched ? match.str(1) : match.str(2);
}

std::string suggest_value(const std::string& name, const Finding& error, const Source& source) {
    std::vector<std::string> uses = split(source.text, '\n');
    std::erase_if(uses, [&](const std::string& line) { return line.size() > 500 || !contains_word(line, name); });
    const auto is_used = [&](const std::string& pattern) {
        return std::ranges::any_of(
            uses, [form = std::regex(pattern)](const std::string& line) { return std::regex_search(line, form); });
    };
    if (error.message.starts_with("unknown type") || is_used("\\b" + name + "\\s+[A-Za-z_]\\w*\\s*[=;,\\[]"))
        return std::regex_search(name, std::regex("int|index|idx|key|size", std::regex::icase)) ? "int" : "float";

    const bool sizes_a_group = is_used("local\\b.*\\[[^\\]]*\\b" + name + "\\b") ||
                               is_used("get_(group|local)_id.*\\b" + name + "\\b") ||
                               is_used("work_group_size.*\\b" + name + "\\b");
    if (!sizes_a_group && !std::regex_search(name, std::regex("TILE|BLOCK|LOCAL|GROUP|WG|THREADS"))) return "4";
    return std::regex_search(name, std::regex("(_Y|_1|_H|HEIGHT|DIMY)$")) ? "{local.y}" : "{local.x}";
}

}  // namespace

std::vector<MissingMacro> missing_macros(const std::vector<Finding>& errors, const Source& source) {
    std::vector<MissingMacro> missing;
    for (const Finding& error : errors)
        if (const auto name = missing_name(error); name && std::ranges::count(missing, *name, &MissingMacro::name) == 0)
            missing.push_back({*name, suggest_value(*name, error, source), error});
    return missing;
}

std::vector<Finding> with_missing_macros_gathered(std::vector<Finding> errors, const Source& source) {
    const std::vector<MissingMacro> missing = missing_macros(errors, source);
    if (missing.empty()) return errors;
    std::vector<std::string> names;
    std::vector<std::string> flags;
    for (const MissingMacro& macro : missing) {
        names.push_back(macro.name);
        flags.push_back(fmt::format("-D '{}={}'", macro.name, macro.suggestion));
    }
    std::erase_if(errors, [](const Finding& error) { return missing_name(error).has_value(); });
    const std::string message =
        fmt::format("{} {} not defined. If the host defines {}, add {}: try {}", prose_list(names, names.size()),
                    names.size() == 1 ? "is" : "are", names.size() == 1 ? "it" : "them",
                    names.size() == 1 ? "a macro" : "macros", join(flags, " "));
    // A missing header may be where they are defined, so it stays first.
    const auto place =
        std::ranges::find_if(errors, [](const Finding& error) { return !error.message.starts_with("the header"); });
    errors.insert(place, {"missing-macro", message, missing[0].error.file, missing[0].error.line});
    return errors;
}

}  // namespace wgx
