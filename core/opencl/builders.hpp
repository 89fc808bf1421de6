#pragma once

#include <atomic>

#include "core/protocol/worker_messages.hpp"

namespace wgx {

// A driver's compiler runs one build at a time in a process. These start more workers, whose builds reach this one
// through the driver's disk cache. Their failures are ignored: the build is then done here.

/// Whether builds in other processes are of use, and this one took long enough not to have come from the cache.
bool is_worth_sharing(const Device& device, double build_seconds);

/// Builds the programs whose places it takes from `next`, which this process takes from too.
void build_elsewhere(const Device& device, const Prepare& request, double seconds_a_build,
                     std::atomic<std::size_t>& next);

/// PoCL compiles for a local size when it is first launched, so these launch a few groups of each, on blank buffers.
void specialise_elsewhere(const Device& device, const std::string& source, const Specialise& request);

}  // namespace wgx
