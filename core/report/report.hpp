#pragma once

#include "core/device/device.hpp"
#include "core/results/results.hpp"

namespace wgx {

inline constexpr int report_format = 1;

/// The one configuration of a kernel to use on every device of a sweep.
struct PortableChoice {
    std::string kernel;
    Extent local;
    Parameters parameters;
    /// Its time over the best, on the device where that is greatest.
    double worst_slowdown = 1;

    WGX_FIELDS(kernel, local, parameters, worst_slowdown)
};

/// All that a sweep found, as plain values. Every view and export is made from this alone.
struct Report {
    int format = report_format;
    std::string verdict;
    Device device;
    /// The user stopped the sweep before its end, or the connection was lost.
    bool stopped = false;
    /// Some rows are from an earlier sweep that was stopped.
    bool is_resumed = false;
    std::vector<KernelResults> kernels;
    /// Why a source, or a kernel of it, was not swept at all.
    std::vector<Finding> errors;
    std::vector<Experiment> experiments;
    /// The text of every source file, as it was swept.
    std::map<std::string, std::string> sources;

    /// What tells each data file from any later state of it.
    std::map<std::string, std::string> data_files;
    /// The same sweep on each further device.
    std::vector<Report> other_devices;
    std::vector<PortableChoice> portable;

    WGX_FIELDS(format, verdict, device, stopped, is_resumed, kernels, errors, experiments, sources, data_files,
               other_devices, portable)
};

/// The kernel whose best time is the least, if any has a winner.
const KernelResults* fastest_kernel(const Report& report);

/// Its name, and as much more as tells it from the report's other kernels.
std::string label_of(const Report& report, const KernelResults& kernel, bool with_problem = true);

/// "2.1x faster, estimated". Empty if the finding has no gain.
std::string gain_text(const Finding& finding);

/// What goes above the findings that are for another architecture.
std::string model_heading(const Finding& finding);

/// The answer in a sentence, with the ties and the comparisons that matter.
std::string verdict_of(const Report& report);

/// What the outputs were checked against and how, and why the timing stopped.
std::string method_of(const KernelResults& kernel);

}  // namespace wgx
