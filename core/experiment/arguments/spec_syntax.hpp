#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace wgx {

/// A spec of the form `name(a, b, ...)`, with its operands still text.
struct SpecCall {
    std::string name;
    std::vector<std::string> operands;

    /// Throws InputError, which shows `usage`, unless the number of operands is in range.
    void require_operands(std::size_t fewest, std::size_t most, std::string_view usage) const;
};

/// Nothing if `text` is not one call. The one operand of `file` is its path, less any quotes.
std::optional<SpecCall> parse_spec_call(std::string_view text);

/// Splits `name = value`. The name is empty if `text` has none.
std::pair<std::string, std::string> split_label(const std::string& text);

/// `spec` with the path of each `file(PATH)` in it passed through `map`.
std::string with_paths_mapped(const std::string& spec, const std::function<std::string(const std::string&)>& map);

}  // namespace wgx
