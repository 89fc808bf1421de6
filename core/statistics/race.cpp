#include "core/statistics/race.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <ranges>

#include "core/statistics/finalists.hpp"
#include "core/statistics/summary.hpp"

namespace wgx {
namespace {

/// Short launches repeat better when queued, so they are sampled in turns of about this length.
constexpr double turn_ns = 100e3;
constexpr int longest_turn = 3;
/// A first launch that takes this many times the best is taken at its word.
constexpr double widest_doubt = 3;

double first_without_waits_ns(const Entrant& entrant) {
    return std::min(entrant.first_ns.value(), entrant.first_running_ns.value_or(INFINITY));
}

class Race {
public:
    Race(std::vector<Entrant>& entrants, const RaceSettings& settings, const Sampler& sample)
        : entrants_(entrants), settings_(settings), sample_(sample), shuffler_(settings.seed) {
        for (const std::size_t i : ranking().within(2)) first_pass_ns_ += estimate(i);
    }

    RaceOutcome run() {
        look_again(send_scouts());
        const StopReason reason = run_final(finalists_after(run_heats()));
        const std::optional<double> drift = find_drift();
        if (!drift || is_out_of_time()) return {answer_challengers(reason), drift};

        // A time from before the drift would pass for a good launch after it.
        for (Entrant& entrant : entrants_)
            if (entrant.first_ns)
                entrant = {entrant.estimate(settings_.conditions) * (entrant.is_finalist ? 1 : 1 + *drift),
                           entrant.preference, entrant.is_baseline, entrant.is_compared};
        run_round(ranking().within(std::exp(2 * std::abs(*drift)) * 1.1));
        return {answer_challengers(run_final(finalists_after(run_heats()))), drift};
    }

private:
    Ranking ranking() const { return {entrants_, settings_.conditions}; }
    double estimate(std::size_t i) const { return entrants_[i].estimate(settings_.conditions); }
    bool is_out_of_time() const { return spent_ns_ >= settings_.limit_ns; }

    /// The time worth spending on a stage that is still undecided.
    double effort_ns() const {
        // The jitter of a very short launch is no sign of a busy device.
        constexpr double launch_jitter_ns = 2e3;
        const Ranking now = ranking();
        const Indices order = now.fastest_first();
        const bool is_busy = !order.empty() && now.noise() * estimate(order[0]) > launch_jitter_ns;
        const double usual = std::max({settings_.conditions.shares_cores ? 20e6 : 10e6, first_pass_ns_ / 8,
                                       is_busy ? std::min(400e6, 800e6 * now.noise()) : 0});
        return settings_.thorough ? std::max(1e9, 10 * usual) : usual;
    }

    int turn_length(std::size_t i) const {
        return static_cast<int>(std::clamp<double>(std::round(turn_ns / estimate(i)), 1, longest_turn));
    }

    /// The front of `field`, which is fastest first, for as long as a round may take; and its most usual entrants,
    /// which win a tie. A field too large for that is so dense that the rest could gain little.
    Indices affordable(const Indices& field, double round_ns) const {
        constexpr int most_usual = 3;
        Indices kept;
        for (const std::size_t i : field) {
            if (round_ns <= 0 && kept.size() > finalists_by_time) break;
            round_ns -= turn_length(i) * estimate(i);
            kept.push_back(i);
        }
        const Indices usual = ranking().most_usual_first(field);
        for (const std::size_t i : usual | std::views::take(most_usual)) add_once(kept, i);
        return kept;
    }

    /// A first launch may have met a stall, or clocks that were still rising. So the leaders and the earliest are
    /// launched again. Returns the fraction by which these scouts' first launches were out.
    double send_scouts() {
        Indices near = ranking().within(widest_doubt, settings_.conditions.lone_overhead_ns());
        Indices scouts(near.begin(), near.begin() + std::min(near.size(), finalists_by_time));
        std::ranges::sort(near);
        for (std::size_t i = 0; i < std::min<std::size_t>(2, near.size()); ++i) add_once(scouts, near[i]);
        run_round(scouts);
        // A CPU's heats launch the leaders again anyway.
        if (!settings_.conditions.shares_cores && spent_ns_ < effort_ns()) run_round(scouts);

        // The largest is left out: it is usually that of the very first launch, which loads the kernel.
        std::vector<double> changes{0, 0};
        for (const std::size_t i : scouts) {
            const Entrant& scout = entrants_[i];
            if (scout.samples.empty()) continue;
            const double later_ns = typical_time(scout.samples);
            changes.push_back(std::max(*scout.first_ns / later_ns, later_ns / *scout.first_ns) - 1);
        }
        std::ranges::sort(changes, std::greater());
        return changes[1];
    }

    /// Sound scouts do not vouch for the rest. On a GPU a short launch may take half as long again, if it must refill
    /// the caches, and any may wait for a frame. On a CPU any launch may wait for a core, and while it runs, a
    /// neighbour may slow it.
    bool may_be_better_than_it_seems(const Entrant& entrant, double best_ns, double scouts_change) const {
        const double first_ns = entrant.first_ns.value();
        const double doubt = std::min(1.01 + 10 * scouts_change, widest_doubt);
        const double overhead_ns = settings_.conditions.lone_overhead_ns();
        constexpr double frame_ns = 17e6;
        if (settings_.conditions.draws_frames) return first_ns <= std::max(doubt, 1.25) * best_ns + frame_ns;
        if (!settings_.conditions.shares_cores) return first_ns <= doubt * best_ns + std::min(overhead_ns, best_ns / 2);
        if (!entrant.first_running_ns) return first_ns <= std::max(doubt, 2.2) * best_ns + overhead_ns;
        return first_without_waits_ns(entrant) <= std::clamp(1.25 * (1 + scouts_change), 1.7, widest_doubt) * best_ns;
    }

    void look_again(double scouts_change) {
        const Ranking now = ranking();
        const Indices order = now.fastest_first();
        Indices doubtful = now.fastest_first([&](const Entrant& each) {
            return each.samples.empty() && may_be_better_than_it_seems(each, now.estimate(order[0]), scouts_change);
        });
        if (!settings_.conditions.shares_cores && !settings_.conditions.draws_frames) return run_round(doubtful);

        constexpr double longest_look_ns = 2e9;
        const double look_ns = std::min(longest_look_ns, settings_.limit_ns / 2);
        Indices field = affordable(doubtful, look_ns);
        // One that waited long would be left out in the first order, and would crowd the rest out in the second.
        std::ranges::stable_sort(doubtful, {}, [&](std::size_t i) { return first_without_waits_ns(entrants_[i]); });
        for (const std::size_t i : affordable(doubtful, look_ns)) add_once(field, i);
        run_round(field);
    }

    void sample_all_if_thorough() {
        constexpr std::size_t enough_for_an_interval = 7;
        for (std::size_t round = 0; settings_.thorough && round < enough_for_an_interval; ++round)
            run_round(ranking().fastest_first());
    }

    /// A CPU's stalls are far commoner than its usual noise suggests, so one sample there proves little.
    double allowance_for_a_stall(std::size_t i) const {
        return settings_.conditions.shares_cores && entrants_[i].samples.size() < 2 ? 0.3 : 0;
    }

    /// The leader, and those that might yet beat it, or be chosen over it, with more samples.
    Indices contenders() const {
        const Ranking now = ranking();
        Indices order = now.fastest_first([](const Entrant& each) { return !each.samples.empty(); });
        if (order.empty()) return order;
        const std::size_t leader = order[0];
        const std::size_t choice = now.choice_of(order);
        const double indifference = settings_.conditions.indifference();
        std::erase_if(order, [&](std::size_t i) {
            const double at_best = now.gap(i, leader) - certainty * now.error(i, leader) - allowance_for_a_stall(i);
            const bool is_preferred = entrants_[i].preference <= entrants_[choice].preference;
            return i != leader && at_best > (is_preferred ? indifference : -indifference / 2);
        });
        return order;
    }

    /// Returns the field of the last round.
    Indices run_heats() {
        sample_all_if_thorough();
        const double start_ns = spent_ns_;
        std::size_t places = entrants_.size();
        Indices last_field;
        for (int round = 0; !is_out_of_time(); ++round) {
            const double left_ns = start_ns + effort_ns() - spent_ns_;
            Indices field = contenders();
            // Where noise hides the order, the slower part is dropped each round so that the rest get more samples.
            if (round >= (settings_.thorough ? 20 : 2)) places = std::min(places, field.size()) * 4 / 5;
            field.resize(std::min(field.size(), places));
            if (left_ns <= 0 || field.size() <= (ranking().is_noise_known() ? finalists_by_time : 1)) break;
            last_field = affordable(field, left_ns);
            run_round(last_field);
        }
        return last_field;
    }

    Indices finalists_after(const Indices& last_field) {
        for (int round = 0; round < 2; ++round)
            run_round(ranking().fastest_first(
                [](const Entrant& each) { return each.is_compared && each.samples.size() < 2; }));
        return choose_finalists(ranking(), last_field, settings_.thorough);
    }

    StopReason run_final(const Indices& finalists) {
        for (Entrant& entrant : entrants_) entrant.is_finalist = false;
        before_final_.clear();
        for (const std::size_t i : finalists) before_final_[i] = entrants_[i];

        const double start_ns = spent_ns_;
        constexpr double patience_ns = 5e9;
        for (int round = 1; !is_out_of_time(); ++round) {
            run_round(finalists, true);
            const Ranking now = ranking();
            const Indices order = now.fastest_first(&Entrant::is_finalist);
            if (order.empty()) return StopReason::separated;
            if (round < (settings_.thorough ? 20 : 3)) continue;
            const bool has_intervals = median_interval(entrants_[order[0]].samples).has_value();
            if (const auto reason = has_intervals ? reason_to_stop(now) : std::nullopt) return *reason;
            if (spent_ns_ - start_ns > (has_intervals ? effort_ns() : patience_ns)) break;
        }
        return StopReason::budget;
    }

    /// A final that met a slow spell leaves others looking faster than its winner. Only shared rounds can tell.
    StopReason answer_challengers(StopReason reason) {
        const Indices field = rematch(ranking());
        if (field.empty()) return reason;
        if (is_out_of_time()) return StopReason::budget;
        reason = run_final(field);
        return rematch(ranking()).empty() ? reason : StopReason::budget;
    }

    std::optional<double> find_drift() const {
        std::vector<double> changes;
        std::size_t samples = 0;
        for (const auto& [i, before] : before_final_) {
            if (!entrants_[i].is_finalist || before.samples.size() < 2) continue;
            changes.push_back(std::log((median(entrants_[i].samples) + 1) / (typical_time(before.samples) + 1)));
            samples += before.samples.size();
        }
        if (changes.empty()) return std::nullopt;
        // The finalists were picked for low times, so they rise a little with no drift at all.
        const double allowed = settings_.conditions.change_of_pace() +
                               4 * ranking().noise() * std::sqrt(ratio(std::ssize(changes), static_cast<i64>(samples)));
        const double change = median(changes);
        return std::abs(change) > allowed ? std::optional(std::expm1(change)) : std::nullopt;
    }

    void run_round(const Indices& field, bool is_final = false) {
        std::vector<Turn> turns;
        double expected_ns = spent_ns_;
        for (const std::size_t i : field) {
            if (!entrants_[i].first_ns || expected_ns >= settings_.limit_ns) continue;
            const int count = turns.emplace_back(Turn{i, turn_length(i)}).count;
            // A round of the final is never cut short, as only finalists can win.
            if (!is_final) expected_ns += count * estimate(i);
        }
        if (turns.empty()) return;
        std::ranges::shuffle(turns, shuffler_);
        const Round round = sample_(turns);
        spent_ns_ += round.elapsed_ns;
        for (std::size_t i = 0; i < turns.size(); ++i) record(entrants_[turns[i].entrant], round.samples[i], is_final);
    }

    void record(Entrant& entrant, const std::vector<double>& fresh, bool is_final) const {
        if (fresh.empty()) {
            entrant = {};
            return;
        }
        if (entrant.samples.empty() && *entrant.first_ns > 20 * settings_.conditions.lone_overhead_ns())
            entrant.samples.push_back(*entrant.first_ns);
        if (is_final && !std::exchange(entrant.is_finalist, true)) entrant.samples.clear();
        entrant.samples.insert(entrant.samples.end(), fresh.begin(), fresh.end());
    }

    std::vector<Entrant>& entrants_;
    const RaceSettings& settings_;
    const Sampler& sample_;
    std::mt19937_64 shuffler_;
    std::map<std::size_t, Entrant> before_final_;
    double first_pass_ns_ = 0;
    double spent_ns_ = 0;
};

}  // namespace

RaceOutcome run_race(std::vector<Entrant>& entrants, const RaceSettings& settings, const Sampler& sample) {
    for (Entrant& entrant : entrants) entrant.is_finalist = false;
    return Race(entrants, settings, sample).run();
}

}  // namespace wgx
