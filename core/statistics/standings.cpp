#include "core/statistics/standings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/statistics/summary.hpp"

namespace wgx {

void add_once(Indices& indices, std::size_t index) {
    if (std::ranges::count(indices, index) == 0) indices.push_back(index);
}

double Entrant::estimate(const Conditions& conditions) const {
    // Other work on the cores slows some sizes more than others, so only the undisturbed launches repeat.
    // On a GPU, a heat's few samples may include two from before the caches had settled.
    if (samples.size() > 2)
        return std::max(1.0, conditions.shares_cores || !is_finalist ? trimmed_mean(samples, 0, 0.5)
                                                                     : trimmed_mean(samples, 0.2, 0.2));
    double least = is_finalist ? samples.at(0) : first_ns.value_or(0);
    for (const double sample : samples) least = std::min(least, sample);
    return std::max(1.0, least);
}

Ranking::Ranking(const std::vector<Entrant>& entrants, const Conditions& conditions)
    : entrants_(entrants), conditions_(conditions) {
    std::vector<double> gaps;
    i64 tick = 0;
    for (const Entrant& entrant : entrants) {
        estimates_.push_back(entrant.estimate(conditions));
        medians_.push_back(entrant.samples.empty() ? estimates_.back() : median(entrant.samples));
        // Samples half the list apart come from different rounds, and so show the drift between rounds too.
        const std::size_t lag = entrant.samples.size() / 2;
        for (std::size_t i = lag; lag > 0 && i < entrant.samples.size(); ++i)
            gaps.push_back(std::abs(std::log((entrant.samples[i] + 1) / (entrant.samples[i - lag] + 1))));
        tick = std::gcd(tick, static_cast<i64>(entrant.first_ns.value_or(0)));
        for (const double sample : entrant.samples) tick = std::gcd(tick, static_cast<i64>(sample));
    }
    constexpr double median_gap_of_unit_normal = 0.954;
    if (!gaps.empty()) noise_ = median(gaps) / median_gap_of_unit_normal;
    // NVIDIA reports a resolution of 1000 ns for a timer that ticks every 32.
    tick_ns_ = std::min(static_cast<double>(tick), conditions.timer_resolution_ns);
}

Indices Ranking::fastest_first(const std::function<bool(const Entrant&)>& keep) const {
    Indices order;
    for (std::size_t i = 0; i < entrants_.size(); ++i)
        if (entrants_[i].first_ns && (!keep || keep(entrants_[i]))) order.push_back(i);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return estimates_[i]; });
    return order;
}

Indices Ranking::within(double factor, double extra_ns) const {
    Indices order = fastest_first();
    if (order.empty()) return order;
    const double limit = estimates_[order[0]] * factor + extra_ns;
    std::erase_if(order, [&](std::size_t i) { return estimates_[i] > limit; });
    return order;
}

Indices Ranking::sizes_in_the_final() const {
    return fastest_first([](const Entrant& each) { return each.is_finalist && !each.is_baseline; });
}

Indices Ranking::most_usual_first(Indices field) const {
    std::ranges::stable_sort(field, {}, [&](std::size_t i) { return entrants_[i].preference; });
    return field;
}

double Ranking::error(std::size_t a, std::size_t b) const {
    const auto share = [&](std::size_t i) { return ratio(1, std::max<i64>(1, std::ssize(entrants_[i].samples))); };
    constexpr double allowance_for_tails = 1.25;
    return allowance_for_tails * noise() * std::sqrt(share(a) + share(b));
}

double Ranking::gap(std::size_t a, std::size_t b) const {
    return std::log(estimates_[a] / estimates_[b]);
}

double Ranking::slack(std::size_t leader) const {
    return std::max(conditions_.indifference(), tick_ns_ / estimates_[leader]);
}

std::size_t Ranking::choice_of(const Indices& order) const {
    std::size_t choice = order[0];
    for (const std::size_t i : order)
        if (gap(i, order[0]) <= slack(order[0]) && entrants_[i].preference < entrants_[choice].preference) choice = i;
    return choice;
}

bool Ranking::keeps_up(std::size_t entrant, std::size_t leader) const {
    // The pooled noise can understate one entrant's own.
    const auto own = median_interval(entrants_[entrant].samples);
    if ((own ? own->low : medians_[entrant]) <= medians_[leader]) return true;
    const double doubt = entrants_[entrant].samples.size() < 2 ? 0 : 2 * error(entrant, leader);
    return gap(entrant, leader) <= std::max({std::log1p(tie_width), doubt, tick_ns_ / estimates_[leader]});
}

Standings standings(const std::vector<Entrant>& entrants, const Conditions& conditions) {
    const Ranking ranking(entrants, conditions);
    Standings result{.tied = std::vector<bool>(entrants.size())};
    Indices order = ranking.sizes_in_the_final();
    if (order.empty()) order = ranking.fastest_first(std::not_fn(&Entrant::is_baseline));
    const Indices baselines = ranking.fastest_first(&Entrant::is_baseline);
    if (order.empty() && baselines.empty()) return result;

    std::size_t winner = order.empty() ? baselines[0] : ranking.choice_of(order);
    if (!order.empty() && !baselines.empty() && entrants[baselines[0]].is_finalist &&
        !ranking.keeps_up(order[0], baselines[0]))
        winner = baselines[0];
    result.winner = winner;
    for (const std::size_t i : ranking.fastest_first()) result.tied[i] = ranking.keeps_up(i, winner);
    return result;
}

}  // namespace wgx
