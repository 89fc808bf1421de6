#include "app/engine/engine.hpp"

#include <algorithm>
#include <ranges>

#include "core/base/clock.hpp"
#include "core/base/files.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/experiment/source/build_log.hpp"
#include "core/report/contrast.hpp"
#include "core/report/json_files.hpp"
#include "core/report/portable.hpp"
#include "core/sweep/candidates.hpp"
#include "core/sweep/residency.hpp"

namespace wgx {
namespace {

/// Sets up every kernel before any runs, so that bad input is refused at once.
std::vector<KernelSetup> set_up_all(const std::vector<Experiment>& experiments, Bench& bench, Report& report) {
    std::vector<OpenedExperiment> opened;
    for (const Experiment& experiment : experiments) {
        report.experiments.push_back(experiment);
        report.experiments.back().folder =
            std::filesystem::absolute(experiment.locate(".")).lexically_normal().string();
        report.sources.merge(load_source(experiment).files);
        for (const std::string& path : data_files_of(experiment))
            if (std::error_code absent; std::filesystem::is_regular_file(path, absent))
                report.data_files[path] = OpenFile(path).identity();
        opened.push_back(open_experiment(experiment, bench));
    }
    require_known_names(opened);
    std::vector<KernelSetup> setups;
    for (const OpenedExperiment& each : opened) {
        const Experiment& experiment = each.experiment;
        for (const Signature& kernel : each.chosen_kernels()) {
            try {
                setups.push_back(set_up_kernel(each, kernel, bench));
            } catch (const InputError& error) {
                // In a file that was only dropped in, one kernel that cannot be guessed must not hold up the others.
                if (each.kernels.size() == 1 || experiment != Experiment{.folder = experiment.folder,
                                                                         .source = experiment.source,
                                                                         .defines = experiment.defines})
                    throw;
                report.errors.push_back(
                    {"set-up", fmt::format("{} is left out: {}", kernel.name, error.what()), kernel.file, kernel.line});
            }
        }
    }
    for (std::size_t i = 0, count = setups.size(); i < count; ++i)
        for (const std::string& other : std::vector(setups[i].experiment.other_globals))
            setups.push_back(at_other_global(setups[i], other));
    return setups;
}

/// Keeps the kernels that were finished, and the right sizes of the one that was not.
void resume(const Report& earlier, std::vector<KernelSetup>& setups, Report& report) {
    report.is_resumed = true;
    if (earlier.kernels.empty() || earlier.kernels.size() > setups.size()) return;
    report.kernels.assign(earlier.kernels.begin(), earlier.kernels.end() - 1);
    for (KernelResults& kernel : report.kernels) kernel.contrasts.clear();
    for (const Result& result : earlier.kernels.back().results)
        if (result.status == Status::ok && !result.predicted)
            setups[report.kernels.size()].resumed_times[result.configuration()] = time_of(result);
}

double budget_for(const Experiment& experiment, double seconds_spent, std::size_t kernels_left) {
    if (!experiment.budget_seconds) return experiment.thorough ? 3600 : 120;
    return std::max(0.01, (*experiment.budget_seconds - seconds_spent) / static_cast<double>(kernels_left));
}

Progress share_of(const Progress& progress, const std::string& kernel, std::size_t done, std::size_t kernels) {
    return {kernel + ": " + progress.activity,
            (static_cast<double>(done) + progress.fraction) / static_cast<double>(kernels)};
}

}  // namespace

Problem problem_of(const std::exception& error) {
    const auto* const input = dynamic_cast<const InputError*>(&error);
    return {input != nullptr ? input->setting : "", error.what()};
}

bool can_resume(const Report& earlier, const Report& now) {
    return earlier.stopped && earlier.device.name == now.device.name &&
           earlier.device.driver_version == now.device.driver_version && have_same_inputs(earlier, now);
}

Bench Engine::begin_job(const std::optional<Target>& target, const std::stop_token& stop, const Experiment* to_sweep) {
    blobs_ = std::make_unique<BlobStore>();
    worker_.begin_job(*blobs_, stop);
    analyzer_.begin_job(*blobs_, stop);
    if (target) {
        worker_.set_launcher(target->launcher);
        worker_.start();
    }
    analyzer_.start();
    if (to_sweep != nullptr) compile_before_device(*to_sweep, analyzer_, *blobs_);
    std::optional<Device> opened;
    if (target) {
        worker_.set_opening_request({});
        opened = worker_.ask(OpenDevice{target->device});
        worker_.set_opening_request(OpenDevice{std::to_string(opened->index)});
    }
    return {worker_, analyzer_, *blobs_, opened};
}

std::vector<Device> Engine::devices(const std::string& launcher, const std::stop_token& stop) {
    blobs_ = std::make_unique<BlobStore>();
    worker_.begin_job(*blobs_, stop);
    worker_.set_launcher(launcher);
    worker_.set_opening_request({});
    worker_.start();
    std::vector<Device> found = worker_.ask(ListDevices{}).devices;
    for (Device& device : found) device.launcher = launcher;
    return found;
}

void Engine::warm_up(const Target& target, const std::stop_token& stop) {
    begin_job(target, stop);
}

Signature Engine::signature_of(const Experiment& experiment) {
    const bool has_device = !devices().empty();
    Bench bench = begin_job(has_device ? std::optional(Target()) : std::nullopt, {});
    const OpenedExperiment opened = open_experiment(experiment, bench);
    require_known_names({opened});
    return opened.chosen_kernels().at(0);
}

Inspection Engine::inspect(const Experiment& experiment, const std::optional<Device>& device,
                           const std::stop_token& stop) {
    Inspection inspection{.sources = load_source(experiment).files};
    Bench bench = begin_job({}, stop);
    bench.device = device;
    bench.has_worker = device.has_value();
    if (device) worker_.set_launcher(device->launcher);
    if (device) worker_.defer_opening_request(OpenDevice{std::to_string(device->index)});
    try {
        const OpenedExperiment opened = open_experiment(experiment, bench);
        for (const Signature& kernel : opened.kernels)
            inspection.kernels.push_back(
                {kernel.name, kernel.line, kernel.required_local, KernelSetup{experiment, {}, kernel}.arguments()});
        require_known_names({opened});
        for (const Signature& kernel : opened.chosen_kernels()) {
            const KernelSetup setup = set_up_kernel(opened, kernel, bench);
            InspectedKernel& inspected = *std::ranges::find(inspection.kernels, kernel.name, &InspectedKernel::name);
            inspected.arguments = setup.arguments();
            inspected.global = setup.experiment.global;
            inspected.global_guess = setup.guess_for(range_key).reason;
            const Launch launch = setup.launch(setup.nominal, bench);
            inspected.usual = {
                launch.local.value(), {}, local_memory_of(setup.signature_in(launch.program, bench), launch).total()};
        }
    } catch (const BuildError& error) {
        inspection.errors = error.findings;
    } catch (const InputError& error) {
        if (inspection.kernels.empty()) throw;
        inspection.problem = problem_of(error);
    }
    return inspection;
}

Report Engine::sweep(const std::vector<Experiment>& experiments, const Target& target, const SweepListener& listener,
                     const std::stop_token& stop, const Report* earlier) {
    Report report;
    try {
        const Stopwatch spent;
        Bench bench = begin_job(target, stop, &experiments.at(0));
        bench.will_launch = true;
        report.device = bench.device.value();
        std::vector<KernelSetup> setups = set_up_all(experiments, bench, report);
        if (earlier != nullptr && can_resume(*earlier, report)) resume(*earlier, setups, report);
        while (report.kernels.size() < setups.size()) {
            const std::size_t done = report.kernels.size();
            const KernelSetup& setup = setups[done];
            const ProgressListener show = [&](const Progress& progress) {
                if (stop.stop_requested()) throw Cancelled();
                if (listener) listener(report, share_of(progress, setup.signature.name, done, setups.size()));
            };
            try {
                sweep_kernel(setup, budget_for(setup.experiment, spent.seconds(), setups.size() - done), bench,
                             report.kernels.emplace_back(), show);
            } catch (const TimerDistrusted&) {
                report.kernels.clear();
            }
        }
    } catch (const BuildError& error) {
        report.errors = error.findings;
    } catch (const Cancelled&) {
        report.stopped = true;
    } catch (const ConnectionLost& error) {
        if (report.kernels.empty()) throw;
        report.stopped = true;
        if (!stop.stop_requested()) report.errors.push_back({"connection", error.what()});
    }
    if (!report.stopped) measure_gains(report);
    report.verdict = verdict_of(report);
    return report;
}

Report Engine::sweep_each(const std::vector<Experiment>& experiments, const std::vector<Target>& targets,
                          const SweepListener& listener, const std::stop_token& stop, const Report* earlier) {
    Report report = sweep(experiments, targets.at(0), listener, stop, earlier);
    for (std::size_t i = 1; i < targets.size() && !report.stopped; ++i) {
        const SweepListener show = [&](const Report& there, const Progress& progress) {
            if (listener) listener(report, share_of(progress, there.device.name, i, targets.size()));
        };
        // A device that cannot be swept must not lose those that have been.
        try {
            Report other = sweep(
                experiments, targets[i], show, stop,
                earlier != nullptr && i <= earlier->other_devices.size() ? &earlier->other_devices[i - 1] : nullptr);
            report.stopped = other.stopped;
            report.errors.insert(report.errors.end(), other.errors.begin(), other.errors.end());
            add_contrasts(report, other, "the same sweep");
            report.other_devices.push_back(std::move(other));
        } catch (const std::runtime_error& error) {
            report.errors.push_back(
                {"device", fmt::format("device {} of {} was not swept: {}", i + 1, targets.size(), error.what())});
        }
    }
    report.portable = portable_choices(report);
    report.verdict = verdict_of(report);
    return report;
}

Report Engine::with_residency(Report report, const Target& target, const SweepListener& listener,
                              const std::stop_token& stop) {
    try {
        Bench bench = begin_job(target, stop);
        Report now;
        const std::vector<KernelSetup> setups = set_up_all(report.experiments, bench, now);
        if (bench.device.value().name != report.device.name ||
            !std::ranges::equal(now.sources | std::views::values, report.sources | std::views::values, {}, as_utf8,
                                as_utf8))
            throw InputError("the source or the device has changed since the sweep; sweep again first");
        for (std::size_t k = 0; k < report.kernels.size(); ++k) {
            KernelResults& kernel = report.kernels[k];
            measure_residency(setups.at(k), bench, kernel, [&](const Progress& progress) {
                if (listener) listener(report, share_of(progress, kernel.name, k, setups.size()));
            });
        }
    } catch (const Cancelled&) {
        return report;
    } catch (const ConnectionLost& error) {
        report.errors.push_back({"connection", error.what()});
    }
    return report;
}

std::vector<Trace> Engine::trace(const Experiment& experiment, const std::optional<Device>& device,
                                 const TraceOptions& options, const std::stop_token& stop) {
    Bench bench = begin_job({}, stop);
    bench.device = device;
    const OpenedExperiment opened = open_experiment(experiment, bench);
    require_known_names({opened});
    std::vector<Trace> traces;
    for (const Signature& kernel : opened.chosen_kernels()) {
        const KernelSetup setup = set_up_kernel(opened, kernel, bench);
        const auto sizes = listed_local_sizes(experiment, setup.global.dimensions);
        if (sizes.empty() || options.configuration) {
            traces.push_back(trace_kernel(setup, options, bench));
            continue;
        }
        for (const auto& size : sizes) {
            TraceOptions at_size = options;
            at_size.configuration = {size};
            traces.push_back(trace_kernel(setup, at_size, bench));
        }
    }
    return traces;
}

}  // namespace wgx
