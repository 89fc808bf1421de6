#pragma once

#include "core/report/report.hpp"

namespace wgx {

/// The worst agreement among the outputs that two kernels share by name; or of their only outputs, whatever the names.
Agreement outputs_agreement(const KernelResults& a, const KernelResults& b);

/// Sets each kernel of `report` beside its namesake in `baseline`, or else beside the fastest there.
void add_contrasts(Report& report, const Report& baseline, const std::string& title);

/// "2.1x faster than run 1 (4.76 ms); the outputs are identical."
std::string to_string(const Contrast& contrast);

/// Whether it is slower by more than `margin`, a fraction, even at the kindest ends of the two intervals.
inline bool is_regression(const Contrast& contrast, double margin) {
    return contrast.high_speed_up * (1 + margin) < 1;
}

/// Where another kernel of the report computes the same and lacks only one finding, its time measures that gain.
void measure_gains(Report& report);

}  // namespace wgx
