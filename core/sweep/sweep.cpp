#include "core/sweep/sweep.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/experiment/source/build_log.hpp"
#include "core/sweep/candidates.hpp"
#include "core/sweep/explain.hpp"
#include "core/sweep/pilot.hpp"
#include "core/sweep/screen.hpp"
#include "core/sweep/search.hpp"
#include "core/sweep/timing.hpp"

namespace wgx {
namespace {

/// The rest of the budget is kept for the race.
constexpr double share_for_checking = 0.8;

class Sweeper {
public:
    Sweeper(const KernelSetup& setup, double budget_seconds, Bench& bench, KernelResults& results,
            const ProgressListener& listener)
        : setup_(setup),
          bench_(bench),
          results_(results),
          listener_(listener),
          verifier_(setup, bench, trials_),
          pilot_(setup, bench),
          conditions_{static_cast<double>(bench.device.value().timer_resolution_ns),
                      bench.device.value().type == DeviceType::cpu, bench.device.value().may_drive_display},
          timer_(trials_, entrants_, conditions_, setup.experiment.timeout_seconds, bench),
          budget_seconds_(budget_seconds),
          checks_end_(share_for_checking * budget_seconds) {}

    Sweeper(const Sweeper&) = delete;
    Sweeper& operator=(const Sweeper&) = delete;
    ~Sweeper() { bench_.worker.while_waiting = {}; }

    void run() {
        bench_.worker.while_waiting = [this] { report_if_due(); };
        try {
            space_ = plan_configurations(setup_, bench_);
            trial_of_row_.resize(space_.size());
            search();
            verifier_.finish_checks();
            time_all();
        } catch (...) {
            collect();
            throw;
        }
        collect();
    }

private:
    /// Brings the results up to date with the trials.
    void collect() {
        results_.findings = findings_;
        verifier_.judge(results_);
        std::vector<const Trial*> all;
        for (const auto& index : trial_of_row_)
            if (index) all.push_back(&trials_[*index]);
        std::ranges::move(screening_findings(all), std::back_inserter(results_.findings));
        results_.screening = screening_summary(all);
        if (const auto& finding = timer_.why_guarded()) results_.findings.push_back(*finding);
        collect_rows();
        std::ranges::move(timing_findings(results_, bench_.device.value(), bench_.timer_fault()),
                          std::back_inserter(results_.findings));
    }

    void collect_rows() {
        const std::vector<Entrant> field = current_field();
        const Standings places = standings(field, conditions_);
        results_.results.clear();
        results_.best.reset();
        results_.unreached = 0;
        for (std::size_t row = 0; row < space_.size(); ++row) {
            const auto index = trial_of_row_[row];
            if (index && trials_[*index].hidden) continue;
            Result& result = results_.results.emplace_back(index ? trials_[*index].result
                                                                 : Result{.local = space_[row].local,
                                                                          .parameters = space_[row].parameters,
                                                                          .global = setup_.global});
            if (index) summarise(trials_[*index], field[*index], result);
            if (result.status == Status::skipped && !result.predicted) {
                result.reason =
                    checks_end_.has_passed() ? "the time budget ran out first" : "the sweep had not reached it";
                ++results_.unreached;
            }
            result.tied_with_best = index && places.tied[*index];
            if (index && places.winner == index) results_.best = result;
        }
    }

    void report(const std::string& verb, const Trial& trial) {
        const double checked =
            std::max(ratio(reached_, std::ssize(space_)), elapsed_.seconds() / (share_for_checking * budget_seconds_));
        unreported_ = {verb + " " + trial.label(),
                       rounds_ == 0 ? 0.05 + 0.75 * std::min(1.0, checked) : 1 - 0.2 * ratio(10, 10 + rounds_)};
        report_if_due();
    }

    void report_if_due() {
        if (!unreported_ || !next_report_.has_passed()) return;
        const Stopwatch reporting;
        collect();
        listener_(*std::exchange(unreported_, {}));
        // Collecting ten thousand rows takes a while, and must not take most of the time.
        next_report_ = Deadline(std::max(0.04, 10 * reporting.seconds()));
    }

    /// Works through the space in batches, each small enough for a budget to cut off and for the search to steer.
    void search() {
        constexpr double slowest_seconds_a_trial = 0.3;
        Search order(space_, setup_.nominal.parameters, setup_.experiment.seed);
        double batch = std::clamp(budget_seconds_ / slowest_seconds_a_trial, 8.0, 256.0);
        do {
            const Stopwatch spent;
            const std::size_t first = trials_.size();
            const Indices rows = order.next(static_cast<std::size_t>(batch), leading_rows());
            plan(rows);
            if (first == 0) verifier_.establish_reference();
            if (first == 0) results_.start_up_seconds = elapsed_.seconds();
            check_from(first);
            const double affordable = checks_end_.seconds_left() * static_cast<double>(rows.size()) / spent.seconds();
            batch = std::clamp(affordable / 8, 8.0, std::min(2 * batch, 1024.0));
        } while (order.left() > 0 && !checks_end_.has_passed());
    }

    Indices leading_rows() {
        constexpr std::size_t most_leaders = 16;
        KernelResults unused;
        verifier_.judge(unused);
        const std::vector<Entrant> field = current_field();
        Indices leaders = Ranking(field, conditions_).fastest_first();
        leaders.resize(std::min(leaders.size(), most_leaders));
        for (std::size_t& leader : leaders) leader = std::ranges::find(trial_of_row_, leader) - trial_of_row_.begin();
        return leaders;
    }

    void plan(const Indices& rows) {
        std::vector<Configuration> configurations;
        for (const std::size_t row : rows) configurations.push_back(space_[row]);
        compile_ahead(setup_, configurations, checks_end_.seconds_left(), bench_);
        std::vector<Trial*> batch;
        for (const std::size_t row : rows) {
            Trial& trial = trials_.emplace_back(CheckedTrial{plan_trial(setup_, space_[row], bench_)});
            trial_of_row_[row] = trials_.size() - 1;
            batch.push_back(&trial);
            report("Planning", trial);
            // The driver's choice has to be known before it can be screened.
            if (!trial.result.local) find_driver_choice(setup_, trial, bench_);
        }
        report("Screening from", *batch.front());
        screen_trials(setup_, batch, bench_);
        for (Trial* const trial : batch) {
            trial->hidden = is_needless_extra(setup_, *trial);
            report("Building", *trial);
            build_trial(setup_, *trial, bench_);
        }
        if (const Built& built = bench_.build(setup_.binder(setup_.nominal).program()); !built.succeeded)
            findings_ = build_errors(built.log);
    }

    void check_from(std::size_t first) {
        for (std::size_t i = first; i < trials_.size(); ++i) pilot_.note(trials_[i]);
        bool is_specialised = false;
        for (std::size_t i = first; i < trials_.size() && !checks_end_.has_passed(); ++i) {
            CheckedTrial& trial = trials_[i];
            ++reached_;
            if (!trial.is_viable() || trial.checked) continue;
            if (const auto earlier = setup_.resumed_times.find(trial.result.configuration());
                earlier != setup_.resumed_times.end() && verifier_.adopt(trial, earlier->second))
                continue;
            if (bench_.take_has_compiled() && !std::exchange(is_specialised, true)) specialise_from(i);
            report("Checking", trial);
            if (pilot_.rules_out(trial)) continue;
            verifier_.check(trial);
            pilot_.note(trial);
        }
    }

    /// Nothing is timed meanwhile, as the compilers would take a CPU device's cores.
    void specialise_from(std::size_t first) {
        Specialise request{.uses_range = !setup_.uses || setup_.uses->range_line,
                           .seconds = compile_seconds(checks_end_.seconds_left())};
        for (std::size_t i = first; i < trials_.size(); ++i)
            if (const CheckedTrial& trial = trials_[i];
                trial.is_viable() && !trial.checked && trial.result.known_local())
                request.launches.push_back(trial.whole_launch());
        report("Compiling for each size, from", trials_[first]);
        if (!request.launches.empty()) bench_.worker.tell(request);
    }

    /// One entrant for each trial. Only those that may win have times.
    std::vector<Entrant> current_field() const {
        std::vector<Entrant> field = entrants_;
        field.resize(trials_.size());
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            const CheckedTrial& trial = trials_[i];
            const Result& result = trial.result;
            if (result.status != Status::ok || trial.hidden || !trial.checked) {
                field[i] = {};
            } else if (!field[i].first_ns) {
                field[i] = {trial.checked->time_ns(), preference_of(result), !result.local,
                            !result.local || result.is_current};
                field[i].first_running_ns = trial.checked->timed.running_ns;
            }
        }
        return field;
    }

    /// No two are equal, so that the choice among tied configurations never falls to chance.
    static double preference_of(const Result& result) {
        if (result.is_current) return -1;
        double unusual = result.local ? unusualness(*result.local) + (result.padded ? 0.5 : 0) : 0;
        for (const auto& [name, value] : result.parameters)
            unusual += 0.01 * std::asinh(std::abs(static_cast<double>(value)));
        return unusual + 1e-9 * static_cast<double>(hash_bytes(to_string(result.configuration())) % 100'003);
    }

    void describe_winner(const CheckedTrial& winner) {
        std::vector<const CheckedTrial*> fastest_first;
        for (const std::size_t i : Ranking(entrants_, conditions_).fastest_first())
            fastest_first.push_back(&trials_[i]);
        results_.outputs = verifier_.fingerprints_of(winner);
        results_.recipe = recipe_for(setup_, winner, fastest_first, bench_);
    }

    void time_all() {
        const Sampler sample = [this](const std::vector<Turn>& turns) {
            ++rounds_;
            return timer_.time(turns, [this](const Trial& trial) { report("Timing", trial); });
        };
        // A fault that depends on timing may not show in one launch, so the winner is checked once more.
        for (;;) {
            collect();
            entrants_ = current_field();
            const double seconds_left = std::max(budget_seconds_ - elapsed_.seconds(), 0.1 * budget_seconds_);
            const bool had_guards = timer_.why_guarded().has_value();
            const RaceOutcome outcome = run_race(
                entrants_,
                {conditions_, static_cast<u64>(setup_.experiment.seed), setup_.experiment.thorough, 1e9 * seconds_left},
                sample);
            results_.drift = outcome.drift;
            if (const auto winner = standings(entrants_, conditions_).winner) {
                CheckedTrial& trial = trials_[*winner];
                verifier_.check(trial, Verifier::Purpose::fingerprints);
                // One stall must not undo the race, but a fault that the launch showed must stand.
                if (timer_.contradicts_check(*winner) && trial.checked.value().differences.empty())
                    verifier_.check(trial, Verifier::Purpose::fingerprints);
                collect();
                if (trial.result.status != Status::ok) continue;
                timer_.compare_with_check(*winner);
                if (timer_.why_guarded() && !had_guards) {
                    entrants_.clear();
                    continue;
                }
                describe_winner(trial);
            }
            results_.stop_reason = outcome.reason;
            return;
        }
    }

    const KernelSetup& setup_;
    Bench& bench_;
    KernelResults& results_;
    const ProgressListener& listener_;
    std::vector<Configuration> space_;
    /// In the order of the search, with the verifier's own among them.
    std::deque<CheckedTrial> trials_;
    std::vector<std::optional<std::size_t>> trial_of_row_;
    Verifier verifier_;
    Pilot pilot_;
    Conditions conditions_;
    std::vector<Entrant> entrants_;
    RoundTimer timer_;
    std::vector<Finding> findings_;

    Stopwatch elapsed_;
    double budget_seconds_;
    Deadline checks_end_;
    i64 reached_ = 0;
    i64 rounds_ = 0;
    std::optional<Progress> unreported_;
    Deadline next_report_{0};
};

}  // namespace

void sweep_kernel(const KernelSetup& setup, double budget_seconds, Bench& bench, KernelResults& results,
                  const ProgressListener& listener) {
    const Stopwatch elapsed;
    results = {
        .name = setup.signature.name,
        .file = setup.signature.file.empty() ? setup.experiment.locate(setup.experiment.source) : setup.signature.file,
        .line = setup.signature.line,
        .is_other_global = setup.is_other_global,
        .global = setup.global,
        .global_guess = setup.guess_for(range_key).reason,
        .arguments = setup.arguments(),
        .cold_cache = setup.experiment.cold_cache};
    bench.use_cold_cache(setup.experiment.cold_cache);
    Sweeper(setup, budget_seconds, bench, results, listener).run();
    if (results.best && !setup.is_other_global) explain_winner(setup, bench, results);
    results.seconds = elapsed.seconds();
}

}  // namespace wgx
