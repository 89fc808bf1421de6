#pragma once

#include "core/device/device.hpp"

namespace wgx {

/// Sets a kernel's registers and spills from the log that NVIDIA's `-cl-nv-verbose` gives, if the log has them.
void read_compiler_report(const std::string& log, const std::string& kernel, KernelLimits& limits);

bool has_compiler_report(const std::string& log);

}  // namespace wgx
