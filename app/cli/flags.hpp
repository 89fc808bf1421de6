#pragma once

#include <variant>

#include "app/cli/options.hpp"

namespace wgx {

/// Gives an exit status instead if it has printed help or a usage error.
std::variant<Options, int> parse_options(int argc, const char* const* argv);

}  // namespace wgx
