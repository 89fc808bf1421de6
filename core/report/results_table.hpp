#pragma once

#include <span>

#include "core/report/report.hpp"
#include "core/report/table.hpp"

namespace wgx {

/// A row for each result of each kernel, in order.
Table results_table(std::span<const KernelResults> kernels);

/// The same for every device of a report, with a first column for the device if there are several.
Table results_table(const Report& report);

/// One result in a few lines, for a tooltip.
std::string describe_result(const KernelResults& kernel, const Result& result);

}  // namespace wgx
