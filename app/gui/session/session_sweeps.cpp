// The session's sweeps, and what it makes of their reports.
#include <filesystem>

#include "app/gui/session/session.hpp"
#include "core/advice/memory_advice.hpp"
#include "core/report/json_files.hpp"

namespace wgx {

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

}  // namespace wgx
