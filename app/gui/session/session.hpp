#pragma once

#include <QObject>
#include <QTimer>

#include "app/gui/session/baselines.hpp"
#include "app/gui/session/documents.hpp"
#include "app/gui/session/job_queue.hpp"
#include "app/gui/session/mailbox.hpp"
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
    /// By its place in `devices`.
    void chooseDevice(int index);
    int deviceIndex() const { return deviceIndex_; }
    /// Lists the devices that a launcher reaches, and adds them. `added` is called if there are any.
    void addRemoteDevices(const std::string& launcher, const std::function<void(int first)>& added = {});
    void dropRemoteDevices();

    enum class AfterOpening : std::uint8_t { wait, sweep };
    /// Opens a kernel, an experiment or a report. If that fails, what was open stays.
    void open(const std::string& path, AfterOpening after = AfterOpening::wait);
    /// An example's source is copied beside it. These two return false once they have shown a problem.
    bool saveExperiment(const std::string& path);
    bool saveSource();
    void revertSetup();
    /// For when the user has chosen to lose what is unsaved.
    void discardDrafts();

    bool hasExperiment() const { return !experiment_.source.empty(); }
    const Experiment& experiment() const { return experiment_; }
    /// As it would be swept now: for the chosen device, and with the unsaved edits.
    Experiment workingExperiment() const;
    /// The `wgx` command that sweeps the same.
    std::string command() const;
    const std::string& path() const { return path_; }
    bool isSetupModified() const { return experiment_ != saved_; }
    bool hasSetupChangedOnDisk() const;
    bool isSourceModified() const { return !documents_.edits().empty(); }
    Documents& documents() { return documents_; }

    /// `change` may throw InputError, which then stands as that setting's problem and keeps sweeps from starting.
    void edit(const std::string& setting, const std::function<void(Experiment&)>& change);

    const Inspection& inspection() const { return inspection_; }
    bool isChosen(const std::string& kernel) const;
    /// Reads the source again.
    void inspect();
    /// A quick trace of each chosen kernel, as the source now stands.
    const std::vector<Trace>& glances() const { return glances_; }
    const std::optional<Problem>& problem() const { return problem_; }

    bool canSweep() const { return hasExperiment() && device() != nullptr && !isSweeping(); }
    bool isSweeping() const { return sweepStop_.has_value(); }
    /// Other work would then spoil the times.
    bool isTimingThisMachine() const {
        return isSweeping() && device() != nullptr && device()->type == DeviceType::cpu;
    }
    enum class Devices : std::uint8_t { chosen, all };
    /// Carries on with a sweep that lost its connection, if nothing has changed since.
    void sweep(Devices which = Devices::chosen);
    /// Whether each change to the source or the set-up starts a sweep.
    void setLive(bool live);
    bool canMeasureResidency() const;
    /// Adds it to the report, leaving the times alone.
    void measureResidency();
    void stop();
    const SharedReport& report() const { return report_; }
    bool showsSavedReport() const { return showsSavedReport_; }
    /// Whether the source has been edited since the sweep.
    bool isReportStale() const;
    /// The selected kernel, or else the fastest. Null unless it has a winner.
    const KernelResults* kernelInFocus() const;

    /// Baselines outlast the file that they came from, so that other kernels and devices can be compared.
    bool canPin() const { return !isSweeping() && kernelInFocus() != nullptr; }
    void pin();
    void pinFile(const std::string& path);
    void unpinAll();
    std::vector<std::string> baselineTitles() const { return baselines_.titles(); }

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
    /// The form must be read afresh.
    void setupReplaced();
    void experimentEdited();
    void glancesChanged();
    void inspectionChanged();
    void problemChanged();
    void sweepingChanged();
    void progressed(const wgx::Progress& progress);
    void reportChanged();
    void selectionChanged();
    void announced(const QString& message);
    void findingsChanged();
    /// Asks the source panel to show a line; and says that the user chose one there.
    void lineRequested(const QString& file, int line);
    void linePicked(const QString& file, int line);

private:
    void replace(const std::string& path, Experiment experiment, SharedReport report);
    void restoreDraft();
    void writeDraft();
    void dropDraft();
    void showInspection(const Inspection& inspection);
    void glance();
    void sourceChanged(bool onDisk);
    void sweepAfresh();
    bool attempt(const std::function<void()>& action);
    void setProblem(std::optional<Problem> problem);
    void setReport(SharedReport report);
    using Measurement = std::function<Report(Engine&, const Target&, const SweepListener&, const std::stop_token&)>;
    void startMeasuring(const Measurement& measure);
    void finishSweep();
    /// Runs `action` on the window's thread, unless another file has been opened since `generation`.
    void post(u64 generation, std::function<void()> action);

    std::optional<std::vector<Device>> devices_;
    int deviceIndex_ = -1;
    std::string path_;
    Experiment experiment_;
    Experiment saved_;
    Inspection inspection_;
    std::optional<Problem> problem_;
    std::map<std::string, Problem> unreadableSettings_;
    Documents documents_;
    std::vector<Trace> glances_;
    std::stop_source glancing_;
    Baselines baselines_;
    /// As it was measured or saved; and beside the baselines.
    SharedReport measured_;
    SharedReport report_;
    bool showsSavedReport_ = false;
    std::vector<Finding> traceFindings_;
    Selection selection_;
    std::optional<std::stop_source> sweepStop_;
    bool hasDraft_ = false;
    bool isDraftBehindFile_ = false;
    bool isLive_ = false;
    /// A sweep is to start once the inspection shows no error; or as soon as one can.
    bool sweepsIfSound_ = false;
    bool sweepsNext_ = false;
    u64 generation_ = 0;
    u64 inspections_ = 0;
    QTimer inspectSoon_;
    Mailbox mailbox_;
    // Last, so that their threads end before anything that they use.
    JobQueue traceJobs_;
    JobQueue remoteJobs_;
    JobQueue fileJobs_;
    JobQueue deviceJobs_;
};

}  // namespace wgx
