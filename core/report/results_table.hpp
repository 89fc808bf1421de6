#pragma once

#include <span>

#include "core/report/table.hpp"
#include "core/results/results.hpp"

namespace wgx {

/// A row for each result of each kernel, in order.
Table results_table(std::span<const KernelResults> kernels);

/// One result in a few lines, for a tooltip.
std::string describe_result(const KernelResults& kernel, const Result& result);

}  // namespace wgx
