#include "core/experiment/arguments/signature.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace wgx {

const Argument* Signature::find(std::string_view argument) const {
    const auto found = std::ranges::find(arguments, argument, &Argument::name);
    return found == arguments.end() ? nullptr : &*found;
}

std::vector<std::string> Signature::argument_names() const {
    std::vector<std::string> names;
    names.reserve(arguments.size());
    for (const Argument& argument : arguments) names.push_back(argument.name);
    return names;
}

std::optional<Layout> builtin_layout(std::string_view type) {
    const std::string spelling = replace_all(type, "unsigned ", "u");
    const auto digits = std::min(spelling.find_first_of("123456789"), spelling.size());
    const auto scalar = find_enum<Scalar>(spelling.substr(0, digits));
    const auto count = digits == spelling.size() ? 1 : parse_number<i64>(spelling.substr(digits));
    if (!scalar || !count) return std::nullopt;
    return Layout::of(*scalar, *count);
}

}  // namespace wgx
