#include "app/engine/engine.hpp"

#include <algorithm>
#include <ranges>

#include "core/base/clock.hpp"
#include "core/base/files.hpp"
#include "core/experiment/build_log.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/report/contrast.hpp"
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
    for (KernelSetup& setup : setups)
        setup.alike_kernels = std::ranges::count_if(setups, [&](const KernelSetup& other) {
            return other.materials == setup.materials && other.global == setup.global;
        });
    return setups;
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

Bench Engine::begin_job(const std::optional<std::string>& device, const std::stop_token& stop) {
    blobs_ = std::make_unique<BlobStore>();
    worker_.begin_job(*blobs_, stop);
    analyzer_.begin_job(*blobs_, stop);
    if (device) worker_.start();
    analyzer_.start();
    std::optional<Device> opened;
    if (device) {
        worker_.set_opening_request({});
        opened = worker_.ask(OpenDevice{*device});
        worker_.set_opening_request(OpenDevice{std::to_string(opened->index)});
    }
    return {worker_, analyzer_, *blobs_, opened};
}

std::vector<Device> Engine::devices(const std::stop_token& stop) {
    const BlobStore none;
    worker_.begin_job(none, stop);
    worker_.start();
    return worker_.ask(ListDevices{}).devices;
}

void Engine::warm_up(const std::string& device, const std::stop_token& stop) {
    begin_job(device, stop);
}

Inspection Engine::inspect(const Experiment& experiment, const std::optional<Device>& device,
                           const std::stop_token& stop) {
    Inspection inspection{.sources = load_source(experiment).files};
    Bench bench = begin_job({}, stop);
    bench.device = device;
    bench.has_worker = device.has_value();
    if (device) worker_.set_opening_request(OpenDevice{std::to_string(device->index)});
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

Report Engine::sweep(const std::vector<Experiment>& experiments, const std::string& device,
                     const SweepListener& listener, const std::stop_token& stop) {
    Report report;
    try {
        const Stopwatch spent;
        Bench bench = begin_job(device, stop);
        bench.will_launch = true;
        report.device = bench.device.value();
        const std::vector<KernelSetup> setups = set_up_all(experiments, bench, report);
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
    }
    measure_gains(report);
    report.verdict = verdict_of(report);
    return report;
}

Report Engine::with_residency(Report report, const std::string& device, const SweepListener& listener,
                              const std::stop_token& stop) {
    try {
        Bench bench = begin_job(device, stop);
        Report now;
        const std::vector<KernelSetup> setups = set_up_all(report.experiments, bench, now);
        if (bench.device.value().name != report.device.name ||
            !std::ranges::equal(now.sources | std::views::values, report.sources | std::views::values))
            throw InputError("the source or the device has changed since the sweep; sweep again first");
        for (std::size_t k = 0; k < report.kernels.size(); ++k) {
            KernelResults& kernel = report.kernels[k];
            measure_residency(setups.at(k), bench, kernel, [&](const Progress& progress) {
                if (listener) listener(report, share_of(progress, kernel.name, k, setups.size()));
            });
        }
    } catch (const Cancelled&) {
        return report;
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
