#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wgx {

/// One line of a source file, as the preprocessor sees it.
struct SourceLine {
    std::string_view text;
    /// Such as "include" or "ifndef", and what follows it. Both are empty if the line is no directive.
    std::string directive;
    std::string operand;
    bool is_blank = true;
    bool starts_in_comment = false;
    bool ends_in_comment = false;
    bool is_continued = false;

    bool opens_branch() const { return directive.starts_with("if"); }
    bool switches_branch() const { return directive.starts_with("el"); }
    bool closes_branch() const { return directive == "endif"; }
};

/// The lines point into `text`.
std::vector<SourceLine> read_lines(std::string_view text);

/// The macro of an include guard that holds the whole file, or nothing.
std::string include_guard_of(const std::vector<SourceLine>& lines);

}  // namespace wgx
