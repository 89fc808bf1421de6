#pragma once

#include "core/analysis/lower/kernel_code.hpp"
#include "core/analysis/run/machine.hpp"
#include "core/protocol/analyzer_messages.hpp"

namespace wgx {

/// Models the accesses of `optimised`, and looks for faults in `literal`.
Trace trace_launch(const KernelCode& optimised, const KernelCode& literal, const TraceLaunch& request,
                   const BlobSource& blobs);

/// Interprets every group of a launch, and gives what each written argument then holds.
Executed execute_launch(const KernelCode& kernel, const Launch& launch, const BlobSource& blobs);

}  // namespace wgx
