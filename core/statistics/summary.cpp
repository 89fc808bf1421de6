#include "core/statistics/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace wgx {

double median(std::vector<double> samples) {
    const auto upper = samples.begin() + std::ssize(samples) / 2;
    std::ranges::nth_element(samples, upper);
    return samples.size() % 2 == 1 ? *upper : (*std::max_element(samples.begin(), upper) + *upper) / 2;
}

double typical_time(const std::vector<double>& samples) {
    return samples.size() > 2 ? median(samples) : std::ranges::min(samples);
}

double trimmed_mean(std::vector<double> samples, double lowest, double highest) {
    const auto count = static_cast<double>(samples.size());
    const auto first = samples.begin() + static_cast<std::ptrdiff_t>(lowest * count);
    const auto last = samples.end() - static_cast<std::ptrdiff_t>(std::max(1.0, highest * count));
    std::ranges::nth_element(samples, last);
    std::nth_element(samples.begin(), first, last);
    return std::reduce(first, last) / static_cast<double>(last - first);
}

std::optional<Interval> median_interval(std::vector<double> samples) {
    // The number of samples below the true median is binomial. Each tail may hold 2.5%.
    const auto count = static_cast<double>(samples.size());
    double log_chance = -count * std::numbers::ln2;
    double tail = std::exp(log_chance);
    std::size_t rank = 0;
    while (tail <= 0.025) {
        ++rank;
        log_chance += std::log((count + 1) / static_cast<double>(rank) - 1);
        tail += std::exp(log_chance);
    }
    if (rank == 0) return std::nullopt;
    std::ranges::sort(samples);
    return Interval{samples[rank - 1], samples[samples.size() - rank]};
}

}  // namespace wgx
