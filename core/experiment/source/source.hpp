#pragma once

#include <map>
#include <set>
#include <string>

#include "core/experiment/experiment.hpp"

namespace wgx {

inline constexpr i64 max_source_bytes = 16 << 20;

/// An experiment's source as one text with its headers in place. A driver's cache then sees an edit to a header,
/// and no helper needs the files. `#line` directives keep the files' own names and lines.
struct Source {
    std::string text;
    /// Every file that went into `text`, by the name that it has there.
    std::map<std::string, std::string> files;
    /// "NAME=TEXT" or "NAME", from the experiment's macros and its options.
    std::vector<std::string> defines;
    /// The build options other than -D and -I.
    std::string options;
    /// The search folders in which a header was found.
    std::set<std::string> header_folders;
};

Source load_source(const Experiment& experiment);

}  // namespace wgx
