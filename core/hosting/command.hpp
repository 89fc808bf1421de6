#pragma once

#include "core/experiment/experiment.hpp"

namespace wgx {

/// A `wgx sweep` command, for a POSIX shell, that does what the experiment does. `device` may be empty.
std::string command_for(const Experiment& written, const std::string& device);

}  // namespace wgx
