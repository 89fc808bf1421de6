#include "core/analysis/run/furthest_group.hpp"

#include <algorithm>
#include <numeric>

namespace wgx {

void seek_furthest_group(const Extent& groups, const std::vector<i64>& sampled, const Reach& reach) {
    const i64 start = std::ranges::max(sampled, {}, [&](i64 group) { return std::pair(reach(group), group); });
    if (start == groups.items() - 1) return;
    std::array<i64, 3> best = position_in(groups, start);
    for (int axis = groups.dimensions - 1; axis >= 0; --axis) {
        const auto moves_to = [&](i64 place) {
            std::array<i64, 3> other = best;
            other[axis] = place;
            const bool is_as_far = reach(index_in(groups, other)) >= reach(index_in(groups, best));
            if (is_as_far) best = other;
            return is_as_far;
        };
        moves_to(0);
        i64 beyond = groups[axis] - 1;
        if (moves_to(beyond) || !moves_to(best[axis] + 1)) continue;
        while (beyond - best[axis] > 1)
            if (const i64 middle = std::midpoint(best[axis], beyond); !moves_to(middle)) beyond = middle;
    }
}

}  // namespace wgx
