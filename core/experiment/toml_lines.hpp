#pragma once

#include <string>
#include <vector>

namespace wgx {

/// What the TOML library does not keep of a line, or must be checked before it reads it.
struct TomlLine {
    /// With its strings left out.
    std::string code;
    /// From the `#` on.
    std::string comment;
};

std::vector<TomlLine> toml_lines(std::string_view text);

}  // namespace wgx
