#pragma once

#include <optional>
#include <string>

#include "core/base/fields.hpp"

namespace wgx {

enum class GainBasis : std::uint8_t { unknown, estimated, measured };

constexpr auto enum_names(GainBasis /*tag*/) {
    return std::array{"unknown", "estimated", "measured"};
}

/// Something to tell the user about a kernel, at its place in the source where it has one.
struct Finding {
    std::string kind;
    std::string message;
    std::string file;
    std::optional<int> line;

    /// The argument or array that it is about, if it is about one.
    std::string buffer;

    /// For advice: what to do, and how many times faster that would make the kernel.
    std::string remedy;
    std::optional<double> gain;
    GainBasis gain_basis = GainBasis::unknown;
    /// The architecture that it is about, if that is a model and not the device that was swept.
    std::string modelled_for;

    WGX_FIELDS(kind, message, file, line, buffer, remedy, gain, gain_basis, modelled_for)
    bool operator==(const Finding&) const = default;
};

}  // namespace wgx
