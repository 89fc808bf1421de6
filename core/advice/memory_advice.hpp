#pragma once

#include "core/memory/trace.hpp"

namespace wgx {

/// What a trace shows could be faster, with estimated gains, largest first. Small gains are left out.
std::vector<Finding> memory_advice(const Trace& trace);

/// Faults first; then advice for the device itself by its gain; and last any that is for another architecture.
void sort_findings(std::vector<Finding>& findings);

}  // namespace wgx
