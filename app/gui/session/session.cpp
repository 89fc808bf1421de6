#include "app/gui/session/session.hpp"

#include <algorithm>
#include <ranges>

#include "app/gui/session/preferences.hpp"
#include "app/plots/style.hpp"
#include "core/base/text.hpp"
#include "core/hosting/command.hpp"

namespace wgx {
namespace {

constexpr int typing_pause_ms = 250;
/// Results that do not belong to any one file, such as the list of devices.
constexpr u64 any_generation = ~u64{0};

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

void Session::post(u64 generation, std::function<void()> action) {
    mailbox_.post([this, generation, action = std::move(action)] {
        if (generation == generation_ || generation == any_generation) action();
    });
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

}  // namespace wgx
