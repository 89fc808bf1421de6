// The session's opening, saving and drafts.
#include <filesystem>

#include "app/engine/examples.hpp"
#include "app/gui/session/drafts.hpp"
#include "app/gui/session/session.hpp"
#include "app/plots/style.hpp"
#include "core/base/files.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/report/json_files.hpp"

namespace wgx {
namespace {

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
