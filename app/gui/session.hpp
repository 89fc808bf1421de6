#pragma once

#include <QObject>
#include <QTimer>

#include "app/gui/job_queue.hpp"
#include "app/plots/selection.hpp"

namespace wgx {

/// All that the window shows. Panels read it and ask it to change, and never talk to each other.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(QObject* parent = nullptr);

    /// Nothing until the drivers have answered.
    const std::optional<std::vector<Device>>& devices() const { return devices_; }
    const Device* device() const;
    /// A saved report's device while that report is shown, and otherwise the chosen one.
    const Device* shownDevice() const { return showsSavedReport_ && report_ ? &report_->device : device(); }
    void chooseDevice(int index);

    /// Opens a kernel, an experiment or a report. If that fails, what was open stays. Nothing is launched.
    void open(const std::string& path);
    bool saveExperiment(const std::string& path);
    bool hasExperiment() const { return !experiment_.source.empty(); }
    const Experiment& experiment() const { return experiment_; }
    const std::string& path() const { return path_; }
    bool isModified() const { return experiment_ != saved_; }
    /// `change` may throw InputError, which then stands as that setting's problem and keeps sweeps from starting.
    void edit(const std::string& setting, const std::function<void(Experiment&)>& change);

    const Inspection& inspection() const { return inspection_; }
    bool isChosen(const std::string& kernel) const;
    /// Reads the source again.
    void inspect();
    void inspectIfSourceChanged();
    const std::optional<Problem>& problem() const { return problem_; }

    bool canSweep() const { return hasExperiment() && device() != nullptr && !isSweeping(); }
    bool isSweeping() const { return sweepStop_.has_value(); }
    void sweep();
    bool canMeasureResidency() const;
    /// Adds it to the report, leaving the times alone.
    void measureResidency();
    void stop();
    const SharedReport& report() const { return report_; }
    bool showsSavedReport() const { return showsSavedReport_; }
    /// Build errors, or else the findings of the sweep and the traces.
    std::vector<Finding> findings() const;
    void setTraceFindings(std::vector<Finding> findings);

    Selection selection() const { return selection_; }
    void select(Selection selection);

    /// Makes and writes a file in the background.
    void exportFile(const std::string& path, const std::function<std::string()>& makeBytes);

    /// Has an analyzer of its own, so that a trace does not wait for a sweep.
    JobQueue& traceJobs() { return traceJobs_; }

    /// Runs `work` off the window's thread. What it returns is then run on the window's thread.
    using Work = std::function<std::function<void()>(Engine&, const std::stop_token&)>;
    std::stop_source run(JobQueue& queue, const std::string& kind, const Work& work,
                         const std::function<void(const Problem&)>& failed);

signals:
    void devicesChanged();
    /// Another file was opened.
    void experimentReplaced();
    void experimentEdited();
    void inspectionChanged();
    void problemChanged();
    void sweepingChanged();
    void progressed(const wgx::Progress& progress);
    void reportChanged();
    void selectionChanged();
    void exported(const QString& path);
    void findingsChanged();
    /// Asks the source panel to show a line; and says that the user chose one there.
    void lineRequested(const QString& file, int line);
    void linePicked(const QString& file, int line);

private:
    void replace(const std::string& path, Experiment experiment, SharedReport report);
    void setProblem(std::optional<Problem> problem);
    void setReport(SharedReport report);
    using Measurement =
        std::function<Report(Engine&, const std::string& device, const SweepListener&, const std::stop_token&)>;
    void startMeasuring(const Measurement& measure);
    void finishSweep();
    /// Runs `action` on the window's thread, unless another file has been opened since `generation`.
    void post(u64 generation, const std::function<void()>& action);

    std::optional<std::vector<Device>> devices_;
    int deviceIndex_ = -1;
    std::string path_;
    Experiment experiment_;
    Experiment saved_;
    Inspection inspection_;
    std::optional<Problem> problem_;
    std::map<std::string, Problem> unreadableSettings_;
    SharedReport report_;
    bool showsSavedReport_ = false;
    std::vector<Finding> traceFindings_;
    Selection selection_;
    std::optional<std::stop_source> sweepStop_;
    u64 generation_ = 0;
    u64 inspections_ = 0;
    QTimer inspectSoon_;
    // Last, so that their threads end before anything that they use.
    JobQueue traceJobs_;
    JobQueue fileJobs_;
    JobQueue deviceJobs_;
};

}  // namespace wgx
