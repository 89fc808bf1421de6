#pragma once

#include "core/inference/trials.hpp"

namespace wgx {

/// Where the work-items share out a fixed amount of work, more of them cost nothing and fill the device.
/// Gives that wider range, if this is such a kernel.
std::optional<Extent> spread_range(Trials& trials, const Draft& draft, const Configuration& nominal);

/// The range that fits the user's data, or else the device. `is_sound` says whether `draft` has no faults as it is.
Extent choose_range(Trials& trials, Draft draft, const Configuration& nominal, bool is_sound);

}  // namespace wgx
