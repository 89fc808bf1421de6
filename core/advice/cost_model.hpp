#pragma once

#include <functional>

#include "core/memory/trace.hpp"

namespace wgx {

// A rough count of a compute unit's cycles, for telling which of several faults matters most and by about how much.

double cycles_of(const Site& site);
/// Were its requests as cheap as their bytes allow.
double ideal_cycles_of(const Site& site);

/// The instructions' cycles, and each site's as `cycles` gives them.
double total_cycles(const Trace& trace, const std::function<double(const Site&)>& cycles);

/// The bytes that the whole launch must read and write, judged by its first traced group.
i64 launch_bytes(const Trace& trace);

}  // namespace wgx
