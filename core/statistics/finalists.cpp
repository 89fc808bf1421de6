#include "core/statistics/finalists.hpp"

#include <algorithm>

namespace wgx {
namespace {

/// Long launches on a quiet device are known so well that those behind the leader cannot catch it.
bool is_well_known(const Ranking& ranking, std::size_t leader) {
    constexpr double long_launch_ns = 500e3;
    return !ranking.conditions().shares_cores && ranking.estimate(leader) > long_launch_ns &&
           ranking.entrant(leader).samples.size() > 1;
}

bool may_be_within(const Ranking& ranking, std::size_t entrant, std::size_t leader, double width) {
    return ranking.gap(entrant, leader) <= width + 3 * ranking.error(entrant, leader);
}

/// Usual sizes make the choice repeat, but a CPU's launches are too dear for many.
void add_usual_sizes(Indices& finalists, const Ranking& ranking, const Indices& order, double width) {
    const std::size_t most_finalists = ranking.conditions().shares_cores ? 4 : 6;
    const double to_beat = ranking.entrant(ranking.choice_of(order)).preference;
    for (const std::size_t i : ranking.most_usual_first(ranking.fastest_first(std::not_fn(&Entrant::is_baseline))))
        if (finalists.size() < most_finalists && ranking.entrant(i).preference < to_beat &&
            may_be_within(ranking, i, order[0], ranking.slack(order[0]) + width))
            add_once(finalists, i);
}

/// A CPU's pace moves so much that a modest gain can be claimed only from the same rounds.
void add_compared(Indices& finalists, const Ranking& ranking) {
    if (!ranking.conditions().shares_cores) return;
    for (const std::size_t i : ranking.within(2))
        if (ranking.entrant(i).is_compared) add_once(finalists, i);
}

StopReason reason_given(const Ranking& ranking, std::size_t winner) {
    const auto ties = [&](std::size_t i) { return i != winner && ranking.keeps_up(i, winner); };
    return std::ranges::any_of(ranking.fastest_first(), ties) ? StopReason::precise : StopReason::separated;
}

}  // namespace

Indices choose_finalists(const Ranking& ranking, const Indices& last_heat, bool is_thorough) {
    const Indices sizes = ranking.fastest_first(std::not_fn(&Entrant::is_baseline));
    Indices baselines = ranking.fastest_first(&Entrant::is_baseline);
    if (sizes.empty()) return baselines;

    // One that left the heats early may lead merely by having missed a slow spell, so it displaces no other.
    Indices order = sizes;
    std::erase_if(order, [&](std::size_t i) { return std::ranges::count(last_heat, i) == 0; });
    if (order.empty()) order = sizes;
    const std::size_t leader = order[0];
    const double width = !is_thorough && is_well_known(ranking, leader) ? 0 : tie_width;

    Indices finalists;
    for (const std::size_t i : order)
        if (finalists.size() < finalists_by_time && may_be_within(ranking, i, leader, width)) finalists.push_back(i);
    add_once(finalists, ranking.choice_of(order));
    add_once(finalists, sizes[0]);
    add_usual_sizes(finalists, ranking, order, width);
    if (!baselines.empty() && may_be_within(ranking, baselines[0], leader, width)) finalists.push_back(baselines[0]);
    add_compared(finalists, ranking);
    return finalists;
}

Indices rematch(const Ranking& ranking) {
    const Indices order = ranking.sizes_in_the_final();
    if (order.empty()) return {};
    const std::size_t choice = ranking.choice_of(order);
    const double much_faster_ns = ranking.median_ns(choice) / (1 + ranking.conditions().change_of_pace());
    Indices field = ranking.fastest_first([](const Entrant& each) { return !each.is_finalist && !each.is_baseline; });
    std::erase_if(field, [&](std::size_t i) { return ranking.median_ns(i) >= much_faster_ns; });
    if (field.empty()) return {};
    field.resize(std::min(field.size(), finalists_by_time));
    for (const std::size_t i : ranking.fastest_first(&Entrant::is_finalist))
        if (i == choice || ranking.entrant(i).is_compared) field.push_back(i);
    return field;
}

std::optional<StopReason> reason_to_stop(const Ranking& ranking) {
    const Indices order = ranking.sizes_in_the_final();
    if (order.empty()) return StopReason::separated;
    const std::size_t choice = ranking.choice_of(order);
    const double slack = ranking.slack(order[0]);
    for (const std::size_t i : ranking.fastest_first(&Entrant::is_baseline)) {
        if (!ranking.entrant(i).is_finalist) continue;
        if (!ranking.keeps_up(order[0], i)) return reason_given(ranking, i);
        if (ranking.gap(order[0], i) + certainty * ranking.error(order[0], i) > tie_width) return std::nullopt;
    }
    for (const std::size_t i : order) {
        if (i == choice) continue;
        const bool could_displace = ranking.gap(choice, i) + certainty * ranking.error(choice, i) > slack;
        const bool could_be_chosen = ranking.entrant(i).preference < ranking.entrant(choice).preference &&
                                     ranking.gap(i, order[0]) - certainty * ranking.error(i, order[0]) <= slack;
        if (could_displace || could_be_chosen) return std::nullopt;
    }
    return reason_given(ranking, choice);
}

}  // namespace wgx
