#include "app/gui/session.hpp"

#include <algorithm>
#include <filesystem>

#include "app/plots/style.hpp"
#include "core/base/files.hpp"
#include "core/experiment/experiment_file.hpp"

namespace wgx {
namespace {

constexpr int typing_pause_ms = 350;
/// Results that do not belong to any one file, such as the list of devices.
constexpr u64 any_generation = ~u64{0};

Inspection inspection_of(const Report& report) {
    Inspection inspection{.sources = report.sources,
                          .errors = report.kernels.empty() ? report.errors : std::vector<Finding>{}};
    for (const KernelResults& kernel : report.kernels)
        inspection.kernels.push_back({.name = kernel.name,
                                      .arguments = kernel.arguments,
                                      .global = to_string(kernel.global),
                                      .global_guess = kernel.global_guess});
    return inspection;
}

}  // namespace

Session::Session(QObject* parent) : QObject(parent) {
    connect(this, &Session::reportChanged, this, &Session::findingsChanged);
    inspectSoon_.setSingleShot(true);
    inspectSoon_.setInterval(typing_pause_ms);
    connect(&inspectSoon_, &QTimer::timeout, this, &Session::inspect);
    deviceJobs_.submit("devices", [this](Engine& engine, const std::stop_token& stop) {
        std::vector<Device> found;
        std::optional<Problem> problem;
        try {
            found = engine.devices(stop);
        } catch (const std::exception& error) {
            problem = Problem{.message = fmt::format("Cannot list the devices: {}", error.what())};
        }
        post(any_generation, [=, this] {
            devices_ = found;
            if (problem) setProblem(problem);
            chooseDevice(found.empty() ? -1 : choose_device(found, "").index);
        });
    });
}

void Session::post(u64 generation, const std::function<void()>& action) {
    QMetaObject::invokeMethod(
        this,
        [=, this] {
            if (generation == generation_ || generation == any_generation) action();
        },
        Qt::QueuedConnection);
}

std::stop_source Session::run(JobQueue& queue, const std::string& kind, const Work& work,
                              const std::function<void(const Problem&)>& failed) {
    return queue.submit(kind, [=, this, generation = generation_](Engine& engine, const std::stop_token& stop) {
        try {
            post(generation, work(engine, stop));
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& error) {
            post(generation, [failed, problem = problem_of(error)] { failed(problem); });
        }
    });
}

const Device* Session::device() const {
    return devices_ && deviceIndex_ >= 0 ? &devices_->at(deviceIndex_) : nullptr;
}

void Session::chooseDevice(int index) {
    deviceIndex_ = index;
    emit devicesChanged();
    inspect();
}

void Session::open(const std::string& path) {
    const std::string whole = std::filesystem::absolute(path).lexically_normal().string();
    run(
        fileJobs_, "open",
        [this, whole](Engine&, const std::stop_token&) -> std::function<void()> {
            if (is_report_file(whole)) {
                const auto report = std::make_shared<Report>(load_report(whole));
                return [=, this] {
                    replace(whole, report->experiments.empty() ? Experiment{} : report->experiments[0], report);
                };
            }
            const Experiment experiment =
                moved_to(load_experiment(whole), std::filesystem::path(whole).parent_path().string());
            load_source(experiment);
            return [=, this] { replace(whole, experiment, nullptr); };
        },
        [this](const Problem& problem) { setProblem(Problem{.message = problem.message}); });
}

void Session::replace(const std::string& path, Experiment experiment, SharedReport report) {
    stop();
    ++generation_;
    finishSweep();
    path_ = path;
    saved_ = experiment_ = std::move(experiment);
    unreadableSettings_.clear();
    inspection_ = report ? inspection_of(*report) : Inspection{};
    showsSavedReport_ = report != nullptr;
    selection_ = {};
    setProblem({});
    emit experimentReplaced();
    emit inspectionChanged();
    setReport(std::move(report));
    inspect();
}

bool Session::saveExperiment(const std::string& path) {
    try {
        save_experiment(experiment_, path);
    } catch (const std::exception& error) {
        setProblem(problem_of(error));
        return false;
    }
    path_ = path;
    saved_ = experiment_;
    emit experimentEdited();
    emit exported(qt(path));
    return true;
}

void Session::edit(const std::string& setting, const std::function<void(Experiment&)>& change) {
    unreadableSettings_.erase(setting);
    try {
        Experiment changed = experiment_;
        change(changed);
        experiment_ = std::move(changed);
    } catch (const InputError& error) {
        unreadableSettings_[setting] = {setting, error.what()};
    }
    ++inspections_;
    inspectSoon_.start();
    emit experimentEdited();
}

bool Session::isChosen(const std::string& kernel) const {
    return experiment_.kernels.empty() || std::ranges::count(experiment_.kernels, kernel) > 0;
}

void Session::inspect() {
    inspectSoon_.stop();
    // A saved report is shown as it was saved, for its source may have changed or gone.
    if (!hasExperiment() || !devices_ || (showsSavedReport_ && !isModified())) return;
    if (!unreadableSettings_.empty()) return setProblem(unreadableSettings_.begin()->second);
    const auto wanted = device() != nullptr ? std::optional(*device()) : std::nullopt;
    if (wanted)
        run(
            deviceJobs_, "warm up",
            [index = deviceIndex_](Engine& engine, const std::stop_token& stop) {
                engine.warm_up(std::to_string(index), stop);
                return [] {};
            },
            [](const Problem&) {});
    const u64 number = ++inspections_;
    run(
        fileJobs_, "inspect",
        [=, this, experiment = experiment_](Engine& engine, const std::stop_token& stop) {
            return [=, this, inspection = engine.inspect(experiment, wanted, stop)] {
                if (number != inspections_) return;
                inspection_ = inspection;
                emit inspectionChanged();
                setProblem(inspection.problem);
            };
        },
        [=, this](const Problem& problem) {
            if (number == inspections_) setProblem(problem);
        });
}

void Session::inspectIfSourceChanged() {
    if (!hasExperiment()) return;
    run(
        fileJobs_, "reread",
        [this, experiment = experiment_](Engine&, const std::stop_token&) {
            return [this, files = load_source(experiment).files] {
                if (files != inspection_.sources) inspect();
            };
        },
        [this](const Problem&) { inspect(); });
}

void Session::setProblem(std::optional<Problem> problem) {
    problem_ = std::move(problem);
    emit problemChanged();
}

void Session::setReport(SharedReport report) {
    report_ = std::move(report);
    if (selection_.in(report_) == nullptr) selection_ = {};
    emit reportChanged();
}

void Session::sweep() {
    if (!canSweep()) return;
    showsSavedReport_ = false;
    inspect();
    if (!unreadableSettings_.empty()) return;
    startMeasuring([experiment = experiment_](Engine& engine, const std::string& device, const SweepListener& show,
                                              const std::stop_token& stop) {
        return engine.sweep({experiment}, device, show, stop);
    });
}

bool Session::canMeasureResidency() const {
    return canSweep() && report_ && fastest_kernel(*report_) != nullptr && report_->device.name == device()->name;
}

void Session::measureResidency() {
    if (!canMeasureResidency()) return;
    startMeasuring(
        [report = report_](Engine& engine, const std::string& device, const SweepListener& show,
                           const std::stop_token& stop) { return engine.with_residency(*report, device, show, stop); });
}

void Session::startMeasuring(const Measurement& measure) {
    setProblem({});
    sweepStop_ = run(
        deviceJobs_, "sweep",
        [this, measure, wanted = std::to_string(deviceIndex_), generation = generation_](Engine& engine,
                                                                                         const std::stop_token& stop) {
            const auto show = [&](const Report& soFar, const Progress& progress) {
                post(generation, [this, progress, report = std::make_shared<Report>(soFar)] {
                    setReport(report);
                    emit progressed(progress);
                });
            };
            return [this, report = std::make_shared<Report>(measure(engine, wanted, show, stop))] {
                // Stopping at once must not wipe the last results.
                if (!report->stopped || !report->kernels.empty()) setReport(report);
                finishSweep();
            };
        },
        [this](const Problem& problem) {
            setProblem(problem);
            finishSweep();
        });
    emit sweepingChanged();
}

void Session::finishSweep() {
    sweepStop_.reset();
    emit sweepingChanged();
}

void Session::stop() {
    if (sweepStop_) sweepStop_->request_stop();
}

std::vector<Finding> Session::findings() const {
    if (!inspection_.errors.empty()) return inspection_.errors;
    std::vector<Finding> all = traceFindings_;
    if (!report_) return all;
    if (!report_->kernels.empty()) all.insert(all.end(), report_->errors.begin(), report_->errors.end());
    for (const KernelResults& kernel : report_->kernels)
        for (Finding finding : kernel.findings) {
            if (report_->kernels.size() > 1) finding.message = kernel.name + ": " + finding.message;
            all.push_back(std::move(finding));
        }
    return all;
}

void Session::setTraceFindings(std::vector<Finding> findings) {
    traceFindings_ = std::move(findings);
    emit findingsChanged();
}

void Session::select(Selection selection) {
    if (std::exchange(selection_, selection) != selection) emit selectionChanged();
}

void Session::exportFile(const std::string& path, const std::function<std::string()>& makeBytes) {
    run(
        fileJobs_, "export " + path,
        [=, this](Engine&, const std::stop_token&) {
            write_file(path, makeBytes());
            return [=, this] { emit exported(qt(path)); };
        },
        [this](const Problem& problem) { setProblem(problem); });
}

}  // namespace wgx
