#pragma once

#include "core/inference/trials.hpp"

namespace wgx {

/// By argument: the length that each open buffer needs, from runs at several problem and local sizes.
std::map<std::string, Guess> find_lengths(Trials& trials, const Draft& draft, const Configuration& nominal);

}  // namespace wgx
