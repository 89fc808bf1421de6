#include "app/gui/session.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "app/engine/examples.hpp"
#include "app/gui/drafts.hpp"
#include "app/gui/preferences.hpp"
#include "app/plots/style.hpp"
#include "core/advice/memory_advice.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/hosting/command.hpp"

namespace wgx {
namespace {

constexpr int typing_pause_ms = 250;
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
    connect(this, &Session::inspectionChanged, this, &Session::findingsChanged);
    connect(this, &Session::sweepingChanged, this, &Session::findingsChanged);
    connect(this, &Session::glancesChanged, this, &Session::findingsChanged);
    connect(this, &Session::experimentReplaced, this, &Session::setupReplaced);
    connect(&documents_, &Documents::textChanged, this, &Session::sourceChanged);
    connect(&documents_, &Documents::draftFailed, this,
            [this](const QString& why) { emit announced(tr("Unsaved work will not survive a crash: %1").arg(why)); });
    inspectSoon_.setSingleShot(true);
    inspectSoon_.setInterval(typing_pause_ms);
    connect(&inspectSoon_, &QTimer::timeout, this, &Session::inspect);
    deviceJobs_.submit("devices", [this](Engine& engine, const std::stop_token& stop) {
        std::vector<Device> found;
        std::optional<Problem> problem;
        try {
            found = engine.devices({}, stop);
        } catch (const std::exception& error) {
            problem = Problem{.message = fmt::format("Cannot list the devices: {}", error.what())};
        }
        post(any_generation, [=, this] {
            devices_ = found;
            if (problem) setProblem(problem);
            chooseDevice(found.empty() ? -1 : choose_device(found, "").index);
            for (const QString& launcher : Preferences().launchers()) addRemoteDevices(launcher.toStdString());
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
    sweepsIfSound_ = sweepsIfSound_ || isLive_;
    inspect();
}

void Session::addRemoteDevices(const std::string& launcher, const std::function<void(int)>& added) {
    remoteJobs_.submit(launcher, [=, this](Engine& /*kept*/, const std::stop_token& stop) {
        try {
            // An engine of its own, so that the connection is not held open.
            const std::vector<Device> found = Engine().devices(launcher, stop);
            if (found.empty()) throw Error(fmt::format("'{}' reaches no OpenCL device", launcher));
            post(any_generation, [=, this] {
                std::vector<Device>& all = devices_.value();
                const auto first = static_cast<int>(std::ranges::find(all, launcher, &Device::launcher) - all.begin());
                if (first == std::ssize(all)) all.insert(all.end(), found.begin(), found.end());
                deviceIndex_ < 0 ? chooseDevice(first) : emit devicesChanged();
                if (added) added(first);
            });
        } catch (const std::exception& error) {
            post(any_generation, [this, problem = problem_of(error)] { setProblem(problem); });
        }
    });
}

void Session::dropRemoteDevices() {
    std::erase_if(devices_.value(), [](const Device& each) { return !each.launcher.empty(); });
    chooseDevice(std::min(deviceIndex_, static_cast<int>(devices_->size()) - 1));
}

void Session::open(const std::string& path, AfterOpening after) {
    const std::string whole = std::filesystem::absolute(path).lexically_normal().string();
    run(
        fileJobs_, "open",
        [=, this](Engine&, const std::stop_token&) -> std::function<void()> {
            if (is_report_file(whole)) {
                const auto report = std::make_shared<Report>(load_report(whole));
                return [=, this] {
                    replace(whole, report->experiments.empty() ? Experiment{} : report->experiments[0], report);
                };
            }
            const Experiment experiment =
                moved_to(load_experiment(whole), std::filesystem::path(whole).parent_path().string());
            load_source(experiment);
            return [=, this] {
                replace(whole, experiment, nullptr);
                // Recovered edits are the user's own code, which they have not asked to run.
                sweepsIfSound_ = after == AfterOpening::sweep && !isSourceModified();
            };
        },
        [this](const Problem& problem) { setProblem(Problem{.message = problem.message}); });
}

void Session::replace(const std::string& path, Experiment experiment, SharedReport report) {
    stop();
    ++generation_;
    isLive_ = sweepsIfSound_ = false;
    finishSweep();
    discardDrafts();
    path_ = path;
    saved_ = experiment_ = std::move(experiment);
    unreadableSettings_.clear();
    inspection_ = report ? inspection_of(*report) : Inspection{};
    showsSavedReport_ = report != nullptr;
    if (!showsSavedReport_) documents_.track({experiment_.locate(experiment_.source)});
    restoreDraft();
    glances_.clear();
    selection_ = {};
    measured_ = report_ = report;
    setProblem({});
    emit experimentReplaced();
    emit inspectionChanged();
    setReport(std::move(report));
    inspect();
}

void Session::restoreDraft() {
    const std::string draft = draft_path(path_, setup_draft).string();
    if (std::error_code absent; !std::filesystem::exists(draft, absent)) return;
    std::error_code unknown;
    hasDraft_ = true;
    isDraftBehindFile_ =
        std::filesystem::last_write_time(path_, unknown) > std::filesystem::last_write_time(draft, unknown);
    if (attempt([&] { experiment_ = moved_to(load_experiment(draft), saved_.folder); }) && isSetupModified())
        emit announced(tr("Unsaved changes to the set-up were recovered. File > Revert drops them."));
}

void Session::writeDraft() {
    if (!isSetupModified()) return dropDraft();
    hasDraft_ = true;
    try {
        save_experiment(experiment_, draft_path(path_, setup_draft).string(), Durability::cache);
    } catch (const InputError& error) {
        emit documents_.draftFailed(error.what());
    }
}

void Session::discardDrafts() {
    inspectSoon_.stop();
    documents_.discardAll();
    dropDraft();
}

/// Another window's draft of the same file is not ours to remove.
void Session::dropDraft() {
    isDraftBehindFile_ = false;
    if (std::exchange(hasDraft_, false)) remove_draft(path_, setup_draft);
}

bool Session::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        setProblem(problem_of(error));
        return false;
    }
}

bool Session::saveSource() {
    if (!attempt([&] { documents_.saveAll(); })) return false;
    emit announced(tr("Saved."));
    inspect();
    return true;
}

bool Session::saveExperiment(const std::string& path) {
    Experiment experiment = experiment_;
    const bool copiesSource = is_example(path_);
    if (!attempt([&] {
            if (copiesSource) {
                experiment.folder = std::filesystem::path(path).parent_path().string();
                documents_.copyAllTo(experiment.folder);
            }
            save_experiment(experiment, path);
        }))
        return false;
    dropDraft();
    if (copiesSource) replace(path, experiment, nullptr);
    path_ = path;
    saved_ = experiment_;
    emit experimentEdited();
    emit announced(tr("Saved %1").arg(qt(path)));
    return true;
}

bool Session::hasSetupChangedOnDisk() const {
    try {
        return isDraftBehindFile_ || moved_to(load_experiment(path_), saved_.folder) != saved_;
    } catch (const InputError&) {
        return std::filesystem::exists(path_);
    }
}

void Session::revertSetup() {
    unreadableSettings_.clear();
    edit("", [&](Experiment& experiment) { experiment = saved_; });
    emit setupReplaced();
}

Experiment Session::workingExperiment() const {
    Experiment working = suited_to(experiment_, shownDevice() != nullptr && shownDevice()->type != DeviceType::cpu);
    working.edits = documents_.edits();
    return working;
}

std::string Session::command() const {
    if (device() == nullptr) return command_for(workingExperiment(), "");
    const bool isDefault = device()->launcher.empty() && device() == &choose_device(*devices_, "");
    return command_for(workingExperiment(), isDefault ? "" : std::to_string(device()->index)) +
           (device()->launcher.empty() ? "" : " --via " + shell_word(device()->launcher));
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
    sourceChanged(false);
    emit experimentEdited();
}

void Session::sourceChanged(bool onDisk) {
    ++inspections_;
    // Typing is swept only once it builds. A save is swept at once, as the sweep finds any error as soon.
    sweepsIfSound_ = isLive_ && !onDisk;
    if (!onDisk) return inspectSoon_.start();
    inspect();
    if (isLive_) sweepAfresh();
}

bool Session::isChosen(const std::string& kernel) const {
    return experiment_.kernels.empty() || std::ranges::count(experiment_.kernels, kernel) > 0;
}

void Session::inspect() {
    inspectSoon_.stop();
    if (hasExperiment()) writeDraft();
    // A saved report is shown as it was saved, for its source may have changed or gone.
    if (!hasExperiment() || !devices_ || (showsSavedReport_ && !isSetupModified())) return;
    if (!unreadableSettings_.empty()) return setProblem(unreadableSettings_.begin()->second);
    const auto wanted = device() != nullptr ? std::optional(*device()) : std::nullopt;
    if (wanted && wanted->launcher.empty())
        run(
            deviceJobs_, "warm up",
            [target = Target(*wanted)](Engine& engine, const std::stop_token& stop) {
                engine.warm_up(target, stop);
                return [] {};
            },
            [](const Problem&) {});
    const u64 number = ++inspections_;
    run(
        fileJobs_, "inspect",
        [=, this, experiment = workingExperiment()](Engine& engine, const std::stop_token& stop) {
            return [=, this, inspection = engine.inspect(experiment, wanted, stop)] {
                if (number == inspections_) showInspection(inspection);
            };
        },
        [=, this](const Problem& problem) {
            if (number == inspections_) setProblem(problem);
        });
}

void Session::showInspection(const Inspection& inspection) {
    inspection_ = inspection;
    const auto paths = std::views::keys(inspection.sources);
    documents_.track({paths.begin(), paths.end()});
    emit inspectionChanged();
    setProblem(inspection.problem);
    if (!inspection.errors.empty() || inspection.problem) return;
    glance();
    if (std::exchange(sweepsIfSound_, false)) sweepAfresh();
}

void Session::glance() {
    constexpr std::size_t most_glances = 8;
    Experiment experiment = workingExperiment();
    experiment.kernels.clear();
    for (const InspectedKernel& kernel : inspection_.kernels)
        if (isChosen(kernel.name) && experiment.kernels.size() < most_glances)
            experiment.kernels.push_back(kernel.name);
    const auto show = [this](std::vector<Trace> traces) {
        glances_ = std::move(traces);
        emit glancesChanged();
    };
    glancing_.request_stop();
    glancing_ = run(
        traceJobs_, "glance",
        [=, target = device() != nullptr ? std::optional(*device()) : std::nullopt](Engine& engine,
                                                                                    const std::stop_token& stop) {
            return std::bind_front(show, engine.trace(experiment, target, glance_at(Configuration{}, target), stop));
        },
        [=](const Problem&) { show({}); });
}

void Session::setProblem(std::optional<Problem> problem) {
    problem_ = std::move(problem);
    emit problemChanged();
}

void Session::setReport(SharedReport report) {
    measured_ = std::move(report);
    report_ = baselines_.laidOver(measured_);
    if (selection_.in(report_) == nullptr) selection_ = {};
    emit reportChanged();
}

void Session::sweep(Devices which) {
    if (!canSweep()) return;
    const bool wasSaved = std::exchange(showsSavedReport_, false);
    const bool wasLive = std::exchange(isLive_, false);
    documents_.reread();
    isLive_ = wasLive;
    sweepsIfSound_ = false;
    if (inspectSoon_.isActive() || wasSaved || problem_) inspect();
    if (!unreadableSettings_.empty()) return;
    Experiment experiment = experiment_;
    experiment.edits = documents_.edits();
    std::vector<Target> targets{*device()};
    for (const Device& other : *devices_)
        if (which == Devices::all && &other != device()) targets.emplace_back(other);
    const bool wasCutOff = measured_ && std::ranges::count(measured_->errors, "connection", &Finding::kind) > 0;
    startMeasuring([=, earlier = wasCutOff ? measured_ : nullptr](Engine& engine, const Target& /*chosen*/,
                                                                  const SweepListener& show,
                                                                  const std::stop_token& stop) {
        return engine.sweep_each({experiment}, targets, show, stop, earlier.get());
    });
}

/// A sweep of older text is of no more use.
void Session::sweepAfresh() {
    if (!isSweeping()) return sweep();
    stop();
    sweepsNext_ = true;
}

void Session::setLive(bool live) {
    isLive_ = live;
    if (live && (!report_ || isReportStale())) sweep();
}

bool Session::canMeasureResidency() const {
    return canSweep() && report_ && fastest_kernel(*report_) != nullptr && report_->device.name == device()->name;
}

void Session::measureResidency() {
    if (!canMeasureResidency()) return;
    startMeasuring([report = measured_](Engine& engine, const Target& device, const SweepListener& show,
                                        const std::stop_token& stop) {
        return engine.with_residency(*report, device, show, stop);
    });
}

void Session::startMeasuring(const Measurement& measure) {
    setProblem({});
    sweepStop_ = run(
        deviceJobs_, "sweep",
        [this, measure, wanted = Target(*device()), generation = generation_](Engine& engine,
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
    if (std::exchange(sweepsNext_, false)) sweep();
}

void Session::stop() {
    sweepsNext_ = false;
    if (sweepStop_) sweepStop_->request_stop();
}

bool Session::isReportStale() const {
    return report_ && !isSweeping() && !showsSavedReport_ && !inspection_.sources.empty() &&
           report_->sources != inspection_.sources;
}

const KernelResults* Session::kernelInFocus() const {
    if (!report_) return nullptr;
    const bool isSelected = selection_.in(report_) != nullptr && report_->kernels[selection_.kernel].best;
    return isSelected ? &report_->kernels[selection_.kernel] : fastest_kernel(*report_);
}

void Session::pin() {
    baselines_.add(measured_);
    setReport(measured_);
}

void Session::pinFile(const std::string& path) {
    run(
        fileJobs_, "pin",
        [=, this](Engine&, const std::stop_token&) {
            const auto report = std::make_shared<const Report>(load_baseline(path));
            return [=, this] {
                baselines_.add(report, std::filesystem::path(path).filename().string());
                setReport(measured_);
            };
        },
        [this](const Problem& problem) { setProblem(problem); });
}

void Session::unpinAll() {
    baselines_.clear();
    setReport(measured_);
}

std::vector<Finding> Session::findings() const {
    if (!inspection_.errors.empty()) return inspection_.errors;
    std::vector<Finding> all = traceFindings_;
    const auto add = [&](Finding finding, const std::string& kernel, std::size_t kernels) {
        if (kernels > 1) finding.message = kernel + ": " + finding.message;
        all.push_back(std::move(finding));
    };
    if (report_ && !isReportStale() && !isSweeping()) {
        if (!report_->kernels.empty()) all.insert(all.end(), report_->errors.begin(), report_->errors.end());
        for (const KernelResults& kernel : report_->kernels)
            for (const Finding& finding : kernel.findings)
                add(finding, label_of(*report_, kernel), report_->kernels.size());
    } else {
        const bool isModel = device() == nullptr || device()->type == DeviceType::cpu;
        for (const Trace& trace : glances_)
            for (Finding finding : trace.findings) {
                if (isModel) finding.modelled_for = trace.architecture.name;
                if (!finding.remedy.empty()) add(finding, trace.kernel, glances_.size());
            }
    }
    sort_findings(all);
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
            return [=, this] { emit announced(tr("Saved %1").arg(qt(path))); };
        },
        [this](const Problem& problem) { setProblem(problem); });
}

}  // namespace wgx
