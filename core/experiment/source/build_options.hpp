#pragma once

#include <functional>
#include <string>
#include <vector>

namespace wgx {

struct BuildOptions {
    /// "NAME" or "NAME=TEXT".
    std::vector<std::string> defines;
    std::vector<std::string> include_folders;
    /// Those known to affect only the code that is made, or the warnings.
    std::vector<std::string> harmless;
    /// Some drivers pass any option on to their compiler, where it could load a plugin or write a file.
    std::vector<std::string> refused;
};

/// Sorts options as `clBuildProgram` takes them. Blanks separate them, except within double quotes.
BuildOptions parse_build_options(const std::string& text);

/// `text` with the folder of each `-I` passed through `map`.
std::string with_folders_mapped(const std::string& text, const std::function<std::string(const std::string&)>& map);

}  // namespace wgx
