#pragma once

#include "core/analysis/lower/kernel_code.hpp"
#include "core/analysis/run/machine.hpp"
#include "core/protocol/analyzer_messages.hpp"

namespace wgx {

/// Runs corner, edge and interior groups of a launch, within a budget, and says what is wrong with them.
/// `sees_groups` is false for a kernel that behaves the same at every local size.
Screened screen_launch(const KernelCode& kernel, bool sees_groups, const ScreenedLaunch& request, i64 sub_group_size,
                       const BlobSource& blobs);

}  // namespace wgx
