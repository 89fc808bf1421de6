#include "core/experiment/arguments/spec_syntax.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace wgx {

void SpecCall::require_operands(std::size_t fewest, std::size_t most, std::string_view usage) const {
    if (operands.size() < fewest || operands.size() > most)
        throw InputError("{} was given {}; write {}", name, counted(std::ssize(operands), "value"), usage);
}

std::optional<SpecCall> parse_spec_call(std::string_view text) {
    const std::string spec = trim(text);
    const auto open = spec.find('(');
    if (open == std::string::npos || !spec.ends_with(')')) return std::nullopt;
    SpecCall call{.name = trim(spec.substr(0, open))};
    if (!is_identifier(call.name)) return std::nullopt;
    std::string inside = trim(spec.substr(open + 1, spec.size() - open - 2));
    if (call.name == "file") {
        const bool quoted =
            inside.size() > 1 && inside.front() == inside.back() && (inside[0] == '"' || inside[0] == '\'');
        call.operands = {quoted ? inside.substr(1, inside.size() - 2) : inside};
    } else {
        call.operands = split_list(inside);
    }
    return call;
}

std::pair<std::string, std::string> split_label(const std::string& text) {
    const auto equals = text.find('=');
    const bool labelled =
        equals != std::string::npos && equals > 0 && text[equals + 1] != '=' && text.find_first_of("({<>!") > equals;
    if (!labelled) return {"", text};
    std::string label = trim(text.substr(0, equals));
    if (label.starts_with('.')) label.erase(0, 1);
    return {label, trim(text.substr(equals + 1))};
}

std::string with_paths_mapped(const std::string& spec, const std::function<std::string(const std::string&)>& map) {
    auto call = parse_spec_call(spec);
    if (!call || !contains_word(spec, "file")) return spec;
    if (call->name == "file") {
        const std::string path = map(call->operands[0]);
        return path.find_first_of(",(){}") == std::string::npos ? "file(" + path + ")" : "file(\"" + path + "\")";
    }
    for (std::string& operand : call->operands) operand = with_paths_mapped(operand, map);
    return call->name + "(" + join(call->operands, ", ") + ")";
}

}  // namespace wgx
