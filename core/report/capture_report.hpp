#pragma once

#include "core/report/report.hpp"

namespace wgx {

struct CapturedSizes {
    Extent global;
    /// Nothing for the driver's choice.
    std::optional<Extent> local;
    i64 launches = 0;
    double device_ns = 0;

    WGX_FIELDS(global, local, launches, device_ns)
};

struct CapturedKernel {
    std::string name;
    i64 launches = 0;
    double device_ns = 0;
    /// Only some launches were timed, and the rest are taken to be like them.
    bool is_sampled = false;
    std::vector<CapturedSizes> sizes;
    /// The file that was saved; or else why none was, unless it was not asked for.
    std::string experiment;
    std::string problem;

    WGX_FIELDS(name, launches, device_ns, is_sampled, sizes, experiment, problem)
};

struct CaptureReport {
    int format = report_format;
    /// The program's own; 128 and the signal if it was killed.
    int exit_status = 0;
    std::string problem;
    /// By device time, the most first.
    std::vector<CapturedKernel> kernels;

    WGX_FIELDS(format, exit_status, problem, kernels)
};

/// Its time, its launches and their sizes, in a sentence.
std::string use_of(const CapturedKernel& kernel);

}  // namespace wgx
