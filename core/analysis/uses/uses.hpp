#pragma once

#include "core/analysis/lower/kernel_code.hpp"
#include "core/experiment/arguments/uses.hpp"

namespace wgx {

/// Reads a literal kernel for what its arguments mean. Names say too little, so this goes by use alone.
KernelUses find_uses(KernelCode& kernel);

/// Whether the kernel uses local ids, group ids, the local size, local memory or a function of the whole group.
bool sees_groups(const KernelCode& kernel);

std::vector<ScalarUse> find_scalar_uses(KernelCode& kernel, unsigned task_axes);
std::vector<BufferUse> find_buffer_uses(KernelCode& kernel);

}  // namespace wgx
