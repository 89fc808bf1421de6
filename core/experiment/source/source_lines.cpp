#include "core/experiment/source/source_lines.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace wgx {
namespace {

/// `line` without its comments. `in_comment` carries a block comment from one line to the next.
std::string code_of(std::string_view line, bool& in_comment) {
    std::string code;
    char quote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const std::string_view pair = line.substr(i, 2);
        if (quote == 0 && pair == (in_comment ? "*/" : "/*")) {
            in_comment = !in_comment;
            ++i;
        } else if (!in_comment) {
            if (quote == 0 && pair == "//") break;
            if (quote == 0 && (line[i] == '"' || line[i] == '\'')) {
                quote = line[i];
            } else if (line[i] == quote && line[i - 1] != '\\') {
                quote = 0;
            }
            code += line[i];
        }
    }
    return trim(code);
}

}  // namespace

std::vector<SourceLine> read_lines(std::string_view text) {
    std::vector<SourceLine> lines;
    for (bool in_comment = false; !text.empty();) {
        SourceLine& line =
            lines.emplace_back(SourceLine{.text = text.substr(0, text.find('\n')), .starts_in_comment = in_comment});
        text.remove_prefix(std::min(text.size(), line.text.size() + 1));
        const std::string code = code_of(line.text, in_comment);
        line.is_blank = code.empty();
        line.ends_in_comment = in_comment;
        line.is_continued = code.ends_with('\\');
        if (!code.starts_with('#')) continue;
        const std::string rest = trim(code.substr(1));
        line.directive = {rest.begin(), std::ranges::find_if_not(rest, is_identifier_character)};
        line.operand = trim(rest.substr(line.directive.size()));
    }
    return lines;
}

std::string include_guard_of(const std::vector<SourceLine>& lines) {
    std::vector<const SourceLine*> code;
    for (const SourceLine& line : lines)
        if (!line.is_blank) code.push_back(&line);
    if (code.size() < 3 || code[1]->directive != "define") return {};
    std::string name = split(code[1]->operand, ' ')[0];
    const std::string test = code[0]->directive + replace_all(code[0]->operand, " ", "");
    if (test != "ifndef" + name && test != "if!defined(" + name + ")" && test != "if!defined" + name) return {};
    int depth = 0;
    for (const SourceLine* const line : code) {
        depth += (line->opens_branch() ? 1 : 0) - (line->closes_branch() ? 1 : 0);
        if ((depth == 0) != (line == code.back()) || (depth == 1 && line->switches_branch())) return {};
    }
    return name;
}

}  // namespace wgx
