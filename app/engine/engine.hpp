#pragma once

#include "core/protocol/helper_process.hpp"
#include "core/report/json_files.hpp"
#include "core/sweep/sweep.hpp"
#include "core/sweep/tracing.hpp"

namespace wgx {

/// An error as a plain value.
struct Problem {
    /// As in InputError.
    std::string setting;
    std::string message;
};

Problem problem_of(const std::exception& error);

/// A source's kernels, and its text, for filling in a form.
struct Inspection {
    std::map<std::string, std::string> sources;
    /// Build errors, in which case there are no kernels.
    std::vector<Finding> errors;
    std::vector<InspectedKernel> kernels;
    /// What keeps a chosen kernel from being swept.
    std::optional<Problem> problem;
};

using SweepListener = std::function<void(const Report& so_far, const Progress& progress)>;

/// The one API of both front ends. Its helpers live on between calls, with their builds and buffers.
/// Calls block, and one thread makes them at a time. They throw InputError for bad input, Error for other
/// failures, and Cancelled.
class Engine {
public:
    std::vector<Device> devices(const std::stop_token& stop = {});

    /// Opens a device now, so that the first sweep need not wait for that.
    void warm_up(const std::string& device, const std::stop_token& stop = {});

    /// Launches nothing, and asks the driver only if Clang cannot compile the source. With no device, the source is
    /// read as a generic one would read it.
    Inspection inspect(const Experiment& experiment, const std::optional<Device>& device,
                       const std::stop_token& stop = {});

    /// `device` is an index or part of a name, or empty for the default. Stopping gives a report too, not an exception.
    Report sweep(const std::vector<Experiment>& experiments, const std::string& device,
                 const SweepListener& listener = {}, const std::stop_token& stop = {});

    /// Adds measured residency to each `ok` result of a report, whose sources must be unchanged. Stopping keeps what it
    /// has.
    Report with_residency(Report report, const std::string& device, const SweepListener& listener = {},
                          const std::stop_token& stop = {});

    /// Traces each chosen kernel at each listed local size, or else at a usual one. Throws BuildError too.
    /// `device` only sets the extensions and macros that the source sees; no driver is asked anything.
    std::vector<Trace> trace(const Experiment& experiment, const std::optional<Device>& device,
                             const TraceOptions& options, const std::stop_token& stop = {});

private:
    Bench begin_job(const std::optional<std::string>& device, const std::stop_token& stop);

    std::unique_ptr<BlobStore> blobs_;
    HelperProcess worker_{"worker"};
    HelperProcess analyzer_{"analyzer"};
};

}  // namespace wgx
