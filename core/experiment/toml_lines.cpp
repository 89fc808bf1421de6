#include "core/experiment/toml_lines.hpp"

#include "core/base/text.hpp"

namespace wgx {

std::vector<TomlLine> toml_lines(std::string_view text) {
    std::vector<TomlLine> lines;
    // What ends the string that is open.
    std::string quotes;
    for (const std::string& whole : split(text, '\n')) {
        TomlLine& line = lines.emplace_back();
        for (std::string_view rest = whole; !rest.empty();) {
            std::size_t length = 1;
            const char next = rest[0];
            if (quotes.starts_with('"') && next == '\\') {
                length = 2;
            } else if (!quotes.empty() && rest.starts_with(quotes)) {
                // A long string's text may end in quotes of its own.
                length = quotes.size() == 1 ? 1 : rest.find_first_not_of(next);
                quotes.clear();
            } else if (quotes.empty() && (next == '"' || next == '\'')) {
                length = rest.starts_with(std::string(3, next)) ? 3 : 1;
                quotes.assign(length, next);
            } else if (quotes.empty() && next == '#') {
                line.comment = trim(rest);
                break;
            } else if (quotes.empty()) {
                line.code += next;
            }
            rest.remove_prefix(std::min(length, rest.size()));
        }
    }
    return lines;
}

}  // namespace wgx
