#include "core/statistics/race.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/statistics/summary.hpp"

namespace wgx {
namespace {

using Indices = std::vector<std::size_t>;

/// Differences smaller than these fractions are not worth finding, and not worth reporting.
constexpr double indifference = 0.01;
constexpr double tie_width = 0.02;
/// Short launches repeat better when queued, so they are sampled in batches of about this length.
constexpr double batch_ns = 100e3;
constexpr int largest_batch = 6;
constexpr std::size_t finalists_by_time = 3;
constexpr int most_rounds = 40;

/// Noise only ever adds time, so with too few samples for a median the least is the better guess.
double estimate(const Entrant& entrant) {
    return std::max(1.0, entrant.samples.size() <= 2 ? std::ranges::min(entrant.samples) : median(entrant.samples));
}

Indices fastest_first(const std::vector<Entrant>& entrants, const std::function<bool(std::size_t)>& keep) {
    std::vector<std::pair<double, std::size_t>> timed;
    for (std::size_t i = 0; i < entrants.size(); ++i)
        if (!entrants[i].samples.empty() && keep(i)) timed.emplace_back(estimate(entrants[i]), i);
    std::ranges::sort(timed);
    Indices order;
    for (const auto& entry : timed) order.push_back(entry.second);
    return order;
}

Indices fastest_first(const std::vector<Entrant>& entrants) {
    return fastest_first(entrants, [](std::size_t) { return true; });
}

/// One sample's relative standard deviation, pooled over the entrants and robust to outliers.
double relative_noise(const std::vector<Entrant>& entrants) {
    std::vector<double> gaps;
    for (const Entrant& entrant : entrants) {
        // Samples half the list apart come from different batches, and so show the drift between batches too.
        const std::size_t lag = entrant.samples.size() / 2;
        for (std::size_t i = lag; lag > 0 && i < entrant.samples.size(); ++i)
            gaps.push_back(std::abs(std::log((entrant.samples[i] + 1) / (entrant.samples[i - lag] + 1))));
    }
    constexpr double median_gap_of_unit_normal = 0.954;
    return gaps.empty() ? 0 : median(gaps) / median_gap_of_unit_normal;
}

/// NVIDIA reports a resolution of 1000 ns for a timer that ticks every 32.
double timer_tick_ns(const std::vector<Entrant>& entrants, const RaceSettings& settings) {
    i64 tick = 0;
    for (const Entrant& entrant : entrants)
        for (const double sample : entrant.samples) tick = std::gcd(tick, static_cast<i64>(sample));
    return std::min(static_cast<double>(tick), settings.timer_resolution_ns);
}

/// The relative standard error of the ratio of two entrants' medians.
double standard_error(double noise, const Entrant& a, const Entrant& b) {
    return 1.25 * noise * std::sqrt(ratio(1, std::ssize(a.samples)) + ratio(1, std::ssize(b.samples)));
}

/// The most preferred of `order`'s entrants that are as good as its first.
std::size_t preferred_of(const std::vector<Entrant>& entrants, const Indices& order, const RaceSettings& settings) {
    const Entrant& fastest = entrants[order[0]];
    const double slack =
        std::clamp(standard_error(relative_noise(entrants), fastest, fastest), indifference, tie_width);
    const double limit = estimate(fastest) + std::max(estimate(fastest) * slack, timer_tick_ns(entrants, settings));
    std::size_t choice = order[0];
    for (const std::size_t i : order)
        if (estimate(entrants[i]) <= limit && entrants[i].preference < entrants[choice].preference) choice = i;
    return choice;
}

class Race {
public:
    Race(std::vector<Entrant>& entrants, const RaceSettings& settings, const Sampler& sample)
        : entrants_(entrants), settings_(settings), sample_(sample), shuffler_(settings.seed) {
        for (const Entrant& entrant : entrants)
            if (!entrant.samples.empty()) pilots_ns_ += entrant.samples[0];
    }

    void run_heats() {
        Indices leaders = fastest_first(entrants_);
        leaders.resize(std::min(leaders.size(), finalists_by_time));
        for (int round = 0; round < 2; ++round) run_round(leaders);

        const double budget = std::max(250e6, 1.5 * pilots_ns_);
        std::size_t places = entrants_.size();
        for (int round = 0; round < most_rounds && spent_ns_ < budget; ++round) {
            Indices field = contenders();
            // Where noise hides the order, the slower part is dropped each round so that the rest get more samples.
            if (round >= 2) places = std::min(places, field.size()) * 4 / 5;
            field.resize(std::min(field.size(), places));
            if (field.size() <= (round < 2 ? 1 : finalists_by_time)) break;
            run_round(field);
        }
    }

    StopReason run_final() {
        const Indices order = fastest_first(entrants_, [&](std::size_t i) { return !entrants_[i].is_baseline; });
        Indices field;
        if (!order.empty()) {
            const double noise = relative_noise(entrants_);
            const Entrant& leader = entrants_[order[0]];
            for (const std::size_t i : order)
                if (field.size() < finalists_by_time && is_near(entrants_[i], leader, noise)) field.push_back(i);
            if (const std::size_t choice = preferred_of(entrants_, order, settings_);
                std::ranges::count(field, choice) == 0)
                field.push_back(choice);
        }
        for (const std::size_t i : fastest_first(entrants_, [&](std::size_t i) { return entrants_[i].is_baseline; })) {
            if (field.empty() || is_near(entrants_[i], entrants_[field[0]], relative_noise(entrants_))) {
                field.push_back(i);
            } else if (entrants_[i].has_only_pilot) {
                run_round({i});
            }
        }
        if (field.empty()) return StopReason::separated;

        spent_ns_ = 0;
        for (int round = 1;; ++round) {
            run_round(field, true);
            const Indices finalists = fastest_first(entrants_, [&](std::size_t i) { return entrants_[i].is_finalist; });
            if (finalists.empty()) return StopReason::separated;
            if (const auto reason = reason_to_stop(finalists, round)) return *reason;
        }
    }

private:
    static bool is_near(const Entrant& entrant, const Entrant& leader, double noise) {
        return estimate(entrant) <= estimate(leader) * (1 + tie_width + 3 * standard_error(noise, entrant, leader));
    }

    /// The leader, and those that might yet beat it by more than the indifference.
    Indices contenders() const {
        Indices order = fastest_first(entrants_);
        if (order.empty()) return order;
        const double noise = relative_noise(entrants_);
        const Entrant& leader = entrants_[order[0]];
        const double lead = estimate(leader);
        std::erase_if(order, [&](std::size_t i) {
            const Entrant& entrant = entrants_[i];
            if (&entrant == &leader) return false;
            if (entrant.has_only_pilot)
                return estimate(entrant) > lead * std::min(3.0, 1.1 + 15 * noise) + settings_.pilot_overhead_ns;
            return estimate(entrant) * std::exp(-2.5 * standard_error(noise, entrant, leader)) >
                   lead * (1 - indifference / 2);
        });
        return order;
    }

    std::optional<StopReason> reason_to_stop(const Indices& finalists, int round) const {
        constexpr double patience_ns = 5e9;
        if (round >= 3 && spent_ns_ > patience_ns) return StopReason::budget;
        std::vector<Interval> intervals;
        for (const std::size_t i : finalists) {
            const auto interval = median_interval(entrants_[i].samples);
            if (!interval || round < 3) return std::nullopt;
            intervals.push_back(*interval);
        }
        const auto is_narrow = [&](const Interval& each) {
            return each.high - each.low <=
                   std::max(2 * indifference * each.low, 2 * timer_tick_ns(entrants_, settings_));
        };
        const auto is_behind = [&](const Interval& each) { return each.low > intervals[0].high; };
        if (std::all_of(intervals.begin() + 1, intervals.end(), is_behind)) return StopReason::separated;
        if (std::ranges::all_of(intervals, [&](const Interval& each) { return is_narrow(each) || is_behind(each); }))
            return StopReason::precise;
        if (round >= most_rounds || spent_ns_ > std::max(100e6, pilots_ns_ / 2)) return StopReason::budget;
        return std::nullopt;
    }

    void run_round(Indices field, bool is_final = false) {
        std::ranges::shuffle(field, shuffler_);
        for (const std::size_t i : field) {
            Entrant& entrant = entrants_[i];
            if (entrant.samples.empty()) continue;
            const double expected = estimate(entrant);
            const int count = static_cast<int>(std::clamp<double>(std::round(batch_ns / expected), 1, largest_batch));
            const std::vector<double> fresh = sample_(i, count);
            const bool pilot_is_biased = entrant.has_only_pilot && expected < 20 * settings_.pilot_overhead_ns;
            if (fresh.empty() || pilot_is_biased || (is_final && !entrant.is_finalist)) entrant.samples.clear();
            entrant.samples.insert(entrant.samples.end(), fresh.begin(), fresh.end());
            entrant.has_only_pilot = false;
            entrant.is_finalist = is_final;
            spent_ns_ += expected * count;
        }
    }

    std::vector<Entrant>& entrants_;
    const RaceSettings& settings_;
    const Sampler& sample_;
    std::mt19937_64 shuffler_;
    double pilots_ns_ = 0;
    double spent_ns_ = 0;
};

}  // namespace

StopReason run_race(std::vector<Entrant>& entrants, const RaceSettings& settings, const Sampler& sample) {
    for (Entrant& entrant : entrants) entrant.is_finalist = false;
    Race race(entrants, settings, sample);
    race.run_heats();
    return race.run_final();
}

Standings standings(const std::vector<Entrant>& entrants, const RaceSettings& settings) {
    Standings result{.tied = std::vector<bool>(entrants.size())};
    Indices order =
        fastest_first(entrants, [&](std::size_t i) { return entrants[i].is_finalist && !entrants[i].is_baseline; });
    if (order.empty()) order = fastest_first(entrants, [&](std::size_t i) { return !entrants[i].is_baseline; });
    const Indices baselines = fastest_first(entrants, [&](std::size_t i) { return entrants[i].is_baseline; });
    if (order.empty() && baselines.empty()) return result;

    const double noise = relative_noise(entrants);
    const double tick = timer_tick_ns(entrants, settings);
    const auto keeps_up = [&](std::size_t i, std::size_t leader) {
        const double error = entrants[i].has_only_pilot ? 0 : standard_error(noise, entrants[i], entrants[leader]);
        const double lead = estimate(entrants[leader]);
        return estimate(entrants[i]) <= lead + std::max(lead * std::max(tie_width, 2 * error), tick);
    };
    std::size_t winner = order.empty() ? baselines[0] : preferred_of(entrants, order, settings);
    if (!baselines.empty() && entrants[baselines[0]].is_finalist && !keeps_up(winner, baselines[0]))
        winner = baselines[0];
    result.winner = winner;
    for (const std::size_t i : fastest_first(entrants)) result.tied[i] = keeps_up(i, winner);
    return result;
}

}  // namespace wgx
