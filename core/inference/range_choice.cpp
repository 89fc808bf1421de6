#include "core/inference/range_choice.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace wgx {
namespace {

using Sample = Trials::Sample;

Draft doubled(Draft draft) {
    for (int axis = 0; axis < draft.range.dimensions; ++axis) draft.range.sizes[axis] *= 2;
    return draft;
}

/// Whether a wider launch takes a good part off each work-item's work, with no more memory and no idle group.
bool shares_work(const Trials& trials, const Sample& narrow, const Sample& wide) {
    constexpr double most_work_left = 0.7;
    constexpr double most_memory_growth = 1.5;
    return ratio(wide.screened.steps_per_item, narrow.screened.steps_per_item) <= most_work_left &&
           ratio(trials.open_bytes(wide), trials.open_bytes(narrow)) <= most_memory_growth &&
           wide.screened.groups_that_write == wide.screened.groups;
}

/// With data of a fixed length, the problem is as large as that data.
std::optional<Extent> range_of_data(const Trials& trials, const Draft& draft, const Sample& small,
                                    const Sample& large) {
    for (std::size_t i = 0; i < trials.kernel().arguments.size(); ++i) {
        const BoundArgument& argument = small.launch.arguments[i];
        const i64 reached = small.screened.reached_bytes.at(i);
        if (argument.kind != ArgumentKind::buffer || !draft.is_given(argument.name) ||
            argument.contents.count != large.launch.arguments[i].contents.count ||
            large.screened.reached_bytes.at(i) < reached * 3 / 2 || reached == 0)
            continue;
        const double growth = std::log2(ratio(large.screened.reached_bytes[i], reached));
        const double factor = std::pow(ratio(argument.contents.bytes(), reached), 1 / std::round(growth));
        Extent range = draft.range;
        for (int axis = 0; axis < range.dimensions; ++axis)
            range.sizes[axis] = std::max<i64>(1, static_cast<i64>(static_cast<double>(range[axis]) * factor + 1e-6));
        return range;
    }
    return std::nullopt;
}

}  // namespace

std::optional<Extent> spread_range(Trials& trials, const Draft& draft, const Configuration& nominal) {
    if (!trials.uses().range_steers_loop || !draft.guesses_range()) return std::nullopt;
    try {
        const Sample start = trials.take_sample(draft, nominal, false);
        Sample wide = trials.take_sample(doubled(draft), nominal, false);
        const i64 growth = wide.launch.global.items() / start.launch.global.items();
        if (growth <= 1 || (start.screened.finished && !shares_work(trials, start, wide))) return std::nullopt;
        std::vector drafts{draft};
        for (i64 items = wide.launch.global.items(); items <= trials.appetite().items; items *= growth)
            drafts.push_back(doubled(drafts.back()));
        // From the widest down, as its trials are the shortest.
        for (wide = trials.take_sample(drafts.back(), nominal, false); drafts.size() > 1; drafts.pop_back()) {
            Sample narrow = trials.take_sample(drafts[drafts.size() - 2], nominal, false);
            if (!narrow.screened.finished) return std::nullopt;
            if (shares_work(trials, narrow, wide)) return drafts.back().range;
            wide = std::move(narrow);
        }
        return std::nullopt;
    } catch (const Error&) {
        // Rating the draft meets the same error, and reports it if no other guess does better.
        return std::nullopt;
    }
}

/// Two trial sizes show how work and memory grow, and the problem doubles for as long as both stay in bounds.
Extent choose_range(Trials& trials, Draft draft, const Configuration& nominal, bool is_sound) {
    const Sample small = trials.take_sample(draft, nominal, true);
    const Sample large = trials.take_sample(doubled(draft), nominal, true);
    if (const auto range = range_of_data(trials, draft, small, large)) return *range;
    const double items_growth = ratio(large.launch.global.items(), small.launch.global.items());
    const bool adds_idle_groups = large.screened.groups_that_write < large.screened.groups &&
                                  large.screened.reached_bytes == small.screened.reached_bytes;
    if (items_growth <= 1 || adds_idle_groups) return draft.range;
    const double steps_growth =
        items_growth * std::max(1.0, ratio(large.screened.steps_per_item, small.screened.steps_per_item));
    auto items = static_cast<double>(small.launch.global.items());
    double steps = items * static_cast<double>(small.screened.steps_per_item);
    const i64 longest_side = trials.has_images() ? 2048 / draft.image_scale : INT_MAX;
    const Extent start = draft.range;
    const auto traced_items = static_cast<double>(trials.traced_items(nominal.local));
    for (int doublings = 1; 2 * draft.range[0] <= longest_side && trials.headroom(small, large, doublings) >= 1;
         ++doublings) {
        items *= items_growth;
        steps *= steps_growth;
        if (items > static_cast<double>(trials.appetite().items) || steps > trials.appetite().steps ||
            4 * steps / items * traced_items > Trials::reach_steps)
            break;
        draft = doubled(draft);
    }
    // Some kernels are sound only for a small problem, such as one that fits a table of their own.
    return is_sound && draft.range != start && trials.rate(draft, nominal).has_faults ? start : draft.range;
}

}  // namespace wgx
