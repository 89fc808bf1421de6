#pragma once

#include "core/device/device.hpp"

namespace wgx {

/// Sets a kernel's registers and spills from the log that NVIDIA's `-cl-nv-verbose` gives, if the log has them.
void read_compiler_report(const std::string& log, const std::string& kernel, KernelLimits& limits);

/// The same, from the notes in the binary that AMD's compiler makes.
void read_code_object(std::string_view binary, const std::string& kernel, KernelLimits& limits);

bool has_compiler_report(const std::string& log);

}  // namespace wgx
