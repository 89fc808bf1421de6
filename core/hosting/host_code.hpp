#pragma once

#include "core/results/results.hpp"

namespace wgx {

enum class HostLanguage : std::uint8_t { c, cpp, python };

/// Code that builds the kernel and launches it with the winning size, or the next best where a device refuses that.
/// Throws InputError if there is no winner.
std::string host_code(const KernelResults& kernel, const std::string& device, HostLanguage language);

}  // namespace wgx
