#pragma once

#include "core/statistics/race.hpp"

namespace wgx {

/// So many reach the final by their times alone.
inline constexpr std::size_t finalists_by_time = 3;
/// In standard errors.
inline constexpr double certainty = 2.5;

/// Those worth measuring afresh. `last_heat` is the field of the last round, if there was one.
Indices choose_finalists(const Ranking& ranking, const Indices& last_heat, bool is_thorough);

/// The field of a second final: the choice, and the few outside the first that look much faster. Empty if none does.
Indices rematch(const Ranking& ranking);

/// Gives a reason once more samples of the finalists would be unlikely to change the choice.
std::optional<StopReason> reason_to_stop(const Ranking& ranking);

}  // namespace wgx
