#include "core/sweep/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/sweep/candidates.hpp"

namespace wgx {
namespace {

/// How far apart two configurations are, if they differ in the local size alone or in one parameter alone.
std::optional<double> step_between(const Configuration& a, const Configuration& b) {
    const auto distance = [](i64 x, i64 y) {
        return std::abs(std::asinh(static_cast<double>(x)) - std::asinh(static_cast<double>(y)));
    };
    int changes = a.local != b.local ? 1 : 0;
    double step = 0;
    for (int axis = 0; axis < 3; ++axis)
        step += distance(a.local.value_or(Extent{})[axis], b.local.value_or(Extent{})[axis]);
    for (auto x = a.parameters.begin(), y = b.parameters.begin(); x != a.parameters.end() && changes < 2; ++x, ++y) {
        changes += x->second != y->second ? 1 : 0;
        step += distance(x->second, y->second);
    }
    return changes == 1 ? std::optional(step) : std::nullopt;
}

}  // namespace

Search::Search(const std::vector<Configuration>& space, const Parameters& usual_parameters, u64 seed)
    : space_(space), order_(space.size()), is_given_(space.size()), left_(space.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::mt19937_64 shuffler(seed);
    std::ranges::shuffle(order_, shuffler);

    constexpr std::ptrdiff_t usual_sizes = 6;
    const auto rank = [&](std::size_t i) {
        const auto& local = space[i].local;
        return std::tuple(space[i].parameters != usual_parameters, local ? unusualness(*local) : 1, i);
    };
    std::ranges::partial_sort(order_, order_.begin() + std::min(usual_sizes, std::ssize(order_)), {}, rank);
}

Indices Search::neighbours_of(std::size_t leader) const {
    std::multimap<double, std::size_t> by_step;
    for (std::size_t i = 0; i < space_.size(); ++i)
        if (const auto step = is_given_[i] ? std::nullopt : step_between(space_[leader], space_[i]))
            by_step.emplace(*step, i);
    Indices nearest;
    for (const auto& entry : by_step) nearest.push_back(entry.second);
    return nearest;
}

Indices Search::next(std::size_t count, const Indices& leaders) {
    Indices batch;
    const auto give = [&](std::size_t i) {
        if (!is_given_[i]) batch.push_back(i);
        is_given_[i] = true;
    };
    for (const std::size_t leader : leaders)
        for (const std::size_t i : batch.size() < count * 3 / 4 ? neighbours_of(leader) : Indices{})
            if (batch.size() < count * 3 / 4) give(i);
    while (batch.size() < count && position_ < order_.size()) give(order_[position_++]);
    left_ -= batch.size();
    return batch;
}

}  // namespace wgx
