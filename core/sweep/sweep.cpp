#include "core/sweep/sweep.hpp"

#include <algorithm>
#include <chrono>

#include "core/experiment/build_log.hpp"
#include "core/statistics/summary.hpp"
#include "core/sweep/candidates.hpp"
#include "core/sweep/screen.hpp"
#include "core/sweep/verifier.hpp"

namespace wgx {
namespace {

using Clock = std::chrono::steady_clock;

void summarise(const std::vector<double>& samples, Result& result) {
    result.samples = std::ssize(samples);
    if (samples.empty()) return;
    result.median_ns = median(samples);
    result.min_ns = std::ranges::min(samples);
    result.max_ns = std::ranges::max(samples);
    if (const auto interval = median_interval(samples)) {
        result.low_ns = interval->low;
        result.high_ns = interval->high;
    }
}

RaceSettings race_settings_for(const Device& device, const Experiment& experiment) {
    // A CPU's first launch follows a compilation, and can lose a whole time slice to the scheduler.
    return {.timer_resolution_ns = static_cast<double>(device.timer_resolution_ns),
            .seed = static_cast<u64>(experiment.seed),
            .pilot_overhead_ns = device.type == DeviceType::cpu ? 5e6 : 50e3};
}

class Sweeper {
public:
    Sweeper(const KernelSetup& setup, Bench& bench, KernelResults& results, const ProgressListener& listener)
        : setup_(setup),
          bench_(bench),
          results_(results),
          listener_(listener),
          verifier_(setup, bench, trials_),
          race_settings_(race_settings_for(bench.device.value(), setup.experiment)) {}

    Sweeper(const Sweeper&) = delete;
    Sweeper& operator=(const Sweeper&) = delete;
    ~Sweeper() { bench_.worker.while_waiting = {}; }

    void run() {
        bench_.worker.while_waiting = [this] { report_if_due(); };
        plan();
        check_all();
        time_all();
    }

    /// Brings the results up to date with the trials.
    void collect() {
        results_.findings = findings_;
        verifier_.judge(results_);
        std::vector<const Trial*> all;
        for (const Trial& trial : trials_) all.push_back(&trial);
        std::ranges::move(screening_findings(all), std::back_inserter(results_.findings));
        results_.screening = screening_summary(all);
        const std::vector<Entrant> field = current_field();
        const Standings places = standings(field, race_settings_);
        results_.results.clear();
        results_.best.reset();
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            const CheckedTrial& trial = trials_[i];
            if (trial.hidden) continue;
            Result& result = results_.results.emplace_back(trial.result);
            if (result.status == Status::skipped) result.reason = "the sweep had not reached it";
            if (trial.checked && trial.is_viable())
                summarise(field[i].samples.empty() ? std::vector{trial.checked->time_ns} : field[i].samples, result);
            result.tied_with_best = places.tied[i];
            if (places.winner == i) results_.best = result;
        }
    }

private:
    void report(const std::string& verb, const Trial& trial, double fraction) {
        unreported_ = {verb + " " + to_string(trial.result.configuration()), fraction};
        report_if_due();
    }

    void report_if_due() {
        const auto start = Clock::now();
        if (!unreported_ || start < next_report_) return;
        collect();
        listener_(*std::exchange(unreported_, {}));
        // Collecting ten thousand rows takes a while, and must not take most of the time.
        next_report_ =
            Clock::now() + std::max<Clock::duration>(std::chrono::milliseconds(40), 10 * (Clock::now() - start));
    }

    void plan() {
        const std::vector<Configuration> configurations = plan_configurations(setup_, bench_);
        compile_ahead(setup_, configurations, bench_);
        std::vector<Trial*> all;
        for (const Configuration& each : configurations) {
            all.push_back(&trials_.emplace_back(CheckedTrial{plan_trial(setup_, each, bench_)}));
            report("Planning", *all.back(), 0);
            // The driver's choice has to be known before it can be screened.
            if (!each.local) build_trial(setup_, *all.back(), bench_);
            if (!each.local && all.back()->is_viable()) find_driver_choice(*all.back());
        }
        report("Screening from", *all.front(), 0.05);
        screen_trials(setup_, all, bench_);
        drop_unpaddable_extras();

        i64 done = 0;
        for (CheckedTrial& trial : trials_) {
            report("Building", trial, 0.1 + 0.1 * ratio(done++, std::ssize(trials_)));
            build_trial(setup_, trial, bench_);
        }
        if (const Built& built = bench_.build(setup_.binder(setup_.nominal).program()); !built.succeeded)
            findings_ = build_errors(built.log);
    }

    /// The default set holds sizes that are there only in case padding is safe. Nobody asked for them.
    void drop_unpaddable_extras() {
        for (CheckedTrial& trial : trials_) {
            const Result& result = trial.result;
            trial.hidden = setup_.experiment.local.empty() && result.status == Status::invalid && result.local &&
                           !all_powers_of_two(*result.local) && broken_division_rule(trial.problem, *result.local);
        }
    }

    void find_driver_choice(Trial& trial) {
        Result& result = trial.result;
        Trial probe = trial;
        attempt_launch(probe, 0, [&] {
            result.driver_local =
                bench_.worker.ask(FindDriverChoice{result.global, trial.limits.max_work_group_size}).local;
        });
        if (result.driver_local) result.groups = group_counts(result.global, *result.driver_local);
        model_result(bench_.device.value(), result);
    }

    void check_all() {
        verifier_.establish_reference();
        i64 done = 0;
        for (CheckedTrial& trial : trials_) {
            report("Checking", trial, 0.2 + 0.6 * ratio(done++, std::ssize(trials_)));
            if (trial.is_viable() && !trial.checked) verifier_.check(trial);
        }
        verifier_.test_repeatability();
    }

    /// One entrant for each trial. Only those that may win have samples.
    std::vector<Entrant> current_field() const {
        std::vector<Entrant> field = entrants_;
        field.resize(trials_.size());
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            const CheckedTrial& trial = trials_[i];
            const Result& result = trial.result;
            if (result.status != Status::ok || trial.hidden || !trial.checked) {
                field[i].samples.clear();
            } else if (field[i].samples.empty()) {
                field[i] = {{trial.checked->time_ns},
                            result.local ? unusualness(*result.local) + (result.padded ? 0.5 : 0) : 0,
                            !result.local};
            }
        }
        return field;
    }

    std::vector<double> sample(std::size_t index, int count) {
        CheckedTrial& trial = trials_[index];
        report("Timing", trial, 1 - 0.2 * ratio(50, 50 + batches_++));
        const double timeout = setup_.experiment.timeout_seconds;
        std::vector<double> times;
        attempt_launch(trial, timeout, [&] { times = bench_.worker.ask(Time{trial.launch, count}, timeout).times_ns; });
        return times;
    }

    void time_all() {
        // A fault that depends on timing may not show in one launch, so the winner is checked once more.
        for (;;) {
            collect();
            entrants_ = current_field();
            const StopReason reason = run_race(entrants_, race_settings_,
                                               [this](std::size_t index, int count) { return sample(index, count); });
            const auto winner = standings(entrants_, race_settings_).winner;
            if (winner) {
                verifier_.check(trials_[*winner]);
                collect();
                if (trials_[*winner].result.status != Status::ok) continue;
            }
            results_.stop_reason = reason;
            return;
        }
    }

    const KernelSetup& setup_;
    Bench& bench_;
    KernelResults& results_;
    const ProgressListener& listener_;
    std::deque<CheckedTrial> trials_;
    Verifier verifier_;
    RaceSettings race_settings_;
    std::vector<Entrant> entrants_;
    std::vector<Finding> findings_;
    i64 batches_ = 0;
    std::optional<Progress> unreported_;
    Clock::time_point next_report_;
};

}  // namespace

void sweep_kernel(const KernelSetup& setup, Bench& bench, KernelResults& results, const ProgressListener& listener) {
    results = {.name = setup.signature.name,
               .file = setup.experiment.locate(setup.experiment.source),
               .global = setup.global,
               .global_guess = setup.guess_for(range_key).reason,
               .arguments = setup.arguments()};
    Sweeper sweeper(setup, bench, results, listener);
    try {
        sweeper.run();
    } catch (...) {
        sweeper.collect();
        throw;
    }
    sweeper.collect();
}

}  // namespace wgx
