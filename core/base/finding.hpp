#pragma once

#include <optional>
#include <string>

#include "core/base/fields.hpp"

namespace wgx {

/// Something to tell the user about a kernel, at its place in the source where it has one.
struct Finding {
    std::string kind;
    std::string message;
    std::string file;
    std::optional<int> line;

    WGX_FIELDS(kind, message, file, line)
    bool operator==(const Finding&) const = default;
};

}  // namespace wgx
