#pragma once

#include "core/base/finding.hpp"
#include "core/experiment/source/source.hpp"

namespace wgx {

/// A name that the source uses and nothing defines, with a value to try.
struct MissingMacro {
    std::string name;
    std::string suggestion;
    /// The first error that names it.
    Finding error;
};

std::vector<MissingMacro> missing_macros(const std::vector<Finding>& errors, const Source& source);

/// `errors`, led by one finding that lists all the missing macros, which replaces the errors that only name them.
std::vector<Finding> with_missing_macros_gathered(std::vector<Finding> errors, const Source& source);

}  // namespace wgx
