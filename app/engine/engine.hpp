#pragma once

#include "core/protocol/helper_process.hpp"
#include "core/report/capture_report.hpp"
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

/// A device: an index or part of a name, or nothing for the default; and what reaches its machine, if that is another.
struct Target {
    Target(std::string wanted = {}, std::string via = {}) : device(std::move(wanted)), launcher(std::move(via)) {}
    Target(const char* wanted) : device(wanted) {}
    Target(const Device& known) : Target(std::to_string(known.index), known.launcher) {}

    std::string device;
    std::string launcher;
};

/// Whether `earlier` is an unfinished sweep of just these experiments, sources and data, on a device of this kind.
bool can_resume(const Report& earlier, const Report& now);

using SweepListener = std::function<void(const Report& so_far, const Progress& progress)>;

/// The one API of both front ends. Its helpers live on between calls, with their builds and buffers.
/// Calls block, and one thread makes them at a time. They throw InputError for bad input, Error for other
/// failures, and Cancelled.
class Engine {
public:
    std::vector<Device> devices(const std::string& launcher = {}, const std::stop_token& stop = {});

    /// Opens a device now, so that the first sweep need not wait for that.
    void warm_up(const Target& target, const std::stop_token& stop = {});

    /// Launches nothing, and asks the driver only if Clang cannot compile the source. With no device, the source is
    /// read as a generic one would read it.
    Inspection inspect(const Experiment& experiment, const std::optional<Device>& device,
                       const std::stop_token& stop = {});

    /// The first chosen kernel's, with nothing guessed. Throws BuildError too.
    Signature signature_of(const Experiment& experiment);

    /// Stopping gives a report too, not an exception, and so does a lost connection. If `earlier` can be resumed, what
    /// it finished is kept.
    Report sweep(const std::vector<Experiment>& experiments, const Target& target, const SweepListener& listener = {},
                 const std::stop_token& stop = {}, const Report* earlier = nullptr);

    /// One sweep after another, and the choice that suits them all.
    Report sweep_each(const std::vector<Experiment>& experiments, const std::vector<Target>& targets,
                      const SweepListener& listener = {}, const std::stop_token& stop = {},
                      const Report* earlier = nullptr);

    /// Adds measured residency to each `ok` result of a report, whose sources must be unchanged. Stopping keeps what it
    /// has.
    Report with_residency(Report report, const Target& target, const SweepListener& listener = {},
                          const std::stop_token& stop = {});

    /// Traces each chosen kernel at each listed local size, or else at a usual one. Throws BuildError too.
    /// `device` only sets the extensions and macros that the source sees; no driver is asked anything.
    std::vector<Trace> trace(const Experiment& experiment, const std::optional<Device>& device,
                             const TraceOptions& options, const std::stop_token& stop = {});

private:
    Bench begin_job(const std::optional<Target>& target, const std::stop_token& stop,
                    const Experiment* to_sweep = nullptr);

    std::unique_ptr<BlobStore> blobs_;
    HelperProcess worker_{"worker"};
    HelperProcess analyzer_{"analyzer"};
};

}  // namespace wgx
