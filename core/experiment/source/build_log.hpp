#pragma once

#include <string>
#include <vector>

#include "core/base/finding.hpp"

namespace wgx {

/// The errors in a compiler's log, as `build-error` findings with their files and lines.
/// A log in no known form gives one finding with its text.
std::vector<Finding> build_errors(const std::string& log);

/// "file:line: message".
std::string to_string(const Finding& finding);

/// The source does not compile.
class BuildError : public Error {
public:
    explicit BuildError(std::vector<Finding> found)
        : Error("the source does not compile"), findings(std::move(found)) {}

    std::vector<Finding> findings;
};

}  // namespace wgx
