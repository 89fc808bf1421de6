#include "core/sweep/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace wgx {
namespace {

/// CPU drivers allow far larger groups, but compile once for each size, so only 1D sweeps go beyond this.
constexpr i64 usual_limit = 1024;

using AxisSizes = std::array<std::vector<i64>, 3>;

void add_shapes(const AxisSizes& axes, int dimensions, i64 fewest, i64 most, std::set<Extent>& shapes) {
    const std::vector<i64> one{1};
    for (const i64 x : axes[0])
        for (const i64 y : dimensions > 1 ? axes[1] : one)
            for (const i64 z : dimensions > 2 ? axes[2] : one)
                if (x * y * z >= fewest && x * y * z <= most) shapes.insert({dimensions, {x, y, z}});
}

std::vector<i64> doublings(i64 first, i64 last) {
    std::vector<i64> values;
    for (i64 value = first; value <= last; value *= 2) values.push_back(value);
    return values;
}

/// The largest divisors, no two of which are closer than `spacing` times.
std::vector<i64> spread_divisors(i64 size, i64 most, double spacing) {
    std::vector<i64> divisors;
    for (i64 value = std::min(size, most); value >= 1; --value)
        if (size % value == 0 && (divisors.empty() || ratio(divisors.back(), value) >= spacing))
            divisors.push_back(value);
    return divisors;
}

bool divides(const Extent& local, const Extent& global) {
    return padded_to(global, local) == global;
}

void add_powers_of_two(const Extent& global, i64 most, std::set<Extent>& shapes) {
    const std::vector<i64> powers = doublings(1, most);
    if (global.dimensions < 3) return add_shapes({powers, powers, {}}, global.dimensions, 1, most, shapes);
    // There are 286 in three dimensions, most of them plainly poor.
    add_shapes({doublings(global[0] < 4 ? 1 : 4, most), doublings(1, 32), doublings(1, 16)}, 3, std::min<i64>(64, most),
               std::min<i64>(512, most), shapes);
    add_shapes({doublings(16, 64), doublings(4, 16), doublings(1, 4)}, 3, usual_limit, most, shapes);
}

void add_multiples(int dimensions, i64 multiple, i64 most, std::set<Extent>& shapes) {
    const i64 step = round_up(32, multiple);
    std::vector<i64> widths{3 * step, 6 * step};
    if (dimensions == 1) {
        for (i64 width = step; width <= most; width += step) widths.push_back(width);
        if (multiple < step) widths.insert(widths.end(), {3 * multiple, 6 * multiple});
    }
    add_shapes({widths, {1, 2, 4}, {1}}, dimensions, 1, most, shapes);
}

void add_divisors(const Extent& global, i64 most, std::set<Extent>& shapes) {
    constexpr std::array spacing_by_dimensions{1.2, 1.8, 3.0};
    AxisSizes axes;
    for (int axis = 0; axis < 3; ++axis)
        axes[axis] = spread_divisors(global[axis], most, spacing_by_dimensions.at(global.dimensions - 1));
    std::set<Extent> divisors;
    add_shapes(axes, global.dimensions, 1, most, divisors);
    i64 largest = 1;
    for (const Extent& shape : divisors) largest = std::max(largest, shape.items());
    for (const Extent& shape : divisors)
        if (shape.items() >= std::min<i64>(16, largest / 4)) shapes.insert(shape);
}

}  // namespace

std::vector<Extent> default_local_sizes(const Extent& global, const CandidateLimits& limits) {
    const i64 most = std::min(limits.max_items, usual_limit);
    std::set<Extent> shapes;
    add_powers_of_two(global, global.dimensions == 1 ? limits.max_items : most, shapes);
    add_multiples(global.dimensions, std::max<i64>(1, limits.preferred_multiple), most, shapes);

    const std::vector<Extent> powers = power_of_two_sizes(global.dimensions, most);
    shapes.insert(*std::ranges::find_if(powers, [&](const Extent& each) { return divides(each, global); }));
    if (!std::ranges::any_of(powers, [&](const Extent& each) {
            return each.items() >= std::min<i64>(512, most) && divides(each, global);
        }))
        add_divisors(global, most, shapes);

    // A power of two that does not divide stays, since people expect it and should be told why it cannot run.
    std::erase_if(shapes, [&](const Extent& shape) {
        for (int axis = 0; axis < 3; ++axis)
            if (shape[axis] > limits.max_sizes[axis] || shape[axis] / 2 >= global[axis]) return true;
        return !limits.may_be_uneven && !all_powers_of_two(shape) && !divides(shape, global);
    });
    std::vector<Extent> sizes(shapes.begin(), shapes.end());
    std::ranges::stable_sort(sizes, {}, &Extent::items);
    return sizes;
}

std::vector<Extent> power_of_two_sizes(int dimensions, i64 max_items) {
    const std::vector<i64> powers = doublings(1, std::min(max_items, usual_limit));
    std::set<Extent> shapes;
    add_shapes({powers, powers, powers}, dimensions, 1, powers.back(), shapes);
    std::vector<Extent> sizes(shapes.begin(), shapes.end());
    std::ranges::stable_sort(sizes, {}, unusualness);
    return sizes;
}

double unusualness(const Extent& local) {
    constexpr std::array<std::array<i64, 3>, 3> usual{{{256, 1, 1}, {16, 16, 1}, {16, 4, 4}}};
    double distance = all_powers_of_two(local) ? 0 : 10;
    for (int axis = 0; axis < 3; ++axis) {
        // Smaller is a little safer than larger, except across x, where wider coalesces better.
        const double doublings_above = std::log2(ratio(local[axis], usual.at(local.dimensions - 1)[axis]));
        distance += std::abs(doublings_above) * (axis == 0 && local.dimensions > 1 && doublings_above > 0 ? 0.8 : 1);
    }
    return distance + std::max(0.0, 1.5 * std::log2(ratio(local.items(), 256)));
}

std::vector<Parameters> parameter_combinations(const Experiment& experiment) {
    std::vector<Parameters> combinations(1);
    for (const auto& [name, values] : experiment.parameters) {
        if (std::ssize(combinations) * std::ssize(values) > max_configurations)
            throw InputError("the parameters make more than the limit of {} configurations; give fewer values",
                             max_configurations);
        std::vector<Parameters> extended;
        for (const Parameters& combination : combinations)
            for (const i64 value : values) extended.emplace_back(combination)[name] = value;
        combinations = std::move(extended);
    }
    return combinations;
}

Extent with_dimensions(Extent local, int dimensions) {
    for (int axis = dimensions; axis < 3; ++axis)
        if (local[axis] != 1)
            throw InputError("{} has {} dimensions, but the problem size has {}; make them match", to_string(local),
                             local.dimensions, dimensions);
    local.dimensions = dimensions;
    return local;
}

std::vector<std::optional<Extent>> listed_local_sizes(const Experiment& experiment, int dimensions) {
    std::vector<std::optional<Extent>> sizes;
    std::set<std::optional<Extent>> seen;
    for (const std::string& text : experiment.local) {
        std::optional<Extent> size;
        if (text != "driver")
            size = blaming("local", "local size", [&] { return with_dimensions(parse_extent(text), dimensions); });
        if (seen.insert(size).second) sizes.push_back(size);
    }
    return sizes;
}

std::vector<Configuration> trial_configurations(const Experiment& experiment, int dimensions,
                                                std::optional<Extent> first) {
    constexpr std::size_t most_trial_configurations = 5000;
    std::vector<Extent> sizes;
    for (const auto& size : listed_local_sizes(experiment, dimensions))
        if (size) sizes.push_back(*size);
    std::ranges::stable_sort(sizes, {}, unusualness);
    if (!experiment.reference.empty() && !first) first = parse_extent(experiment.reference);
    if (first)
        sizes.insert(sizes.begin(), blaming("reference", "reference or required size",
                                            [&] { return with_dimensions(*first, dimensions); }));
    std::ranges::copy(power_of_two_sizes(dimensions, 1024), std::back_inserter(sizes));
    std::ranges::copy(default_local_sizes({dimensions, {1 << 20, dimensions > 1 ? 64 : 1, 1}},
                                          {1024, {3, {1024, 1024, 64}}, 8, true}),
                      std::back_inserter(sizes));

    std::vector<Configuration> configurations;
    std::vector<Parameters> combinations = parameter_combinations(experiment);
    // The first to work supplies the reference, and powers of two are the likeliest to be right.
    std::ranges::stable_partition(combinations, [](const Parameters& each) {
        return std::ranges::all_of(
            each, [](const auto& entry) { return entry.second == 0 || is_power_of_two(entry.second); });
    });
    for (const Extent& size : sizes)
        for (const Parameters& parameters : combinations)
            if (configurations.size() < most_trial_configurations) configurations.push_back({size, parameters});
    return configurations;
}

Configuration first_working(const std::vector<Configuration>& configurations,
                            const std::function<bool(const Configuration&)>& works) {
    std::exception_ptr first_error;
    for (const Configuration& configuration : configurations) {
        try {
            if (works(configuration)) return configuration;
        } catch (const Error&) {
            if (!first_error) first_error = std::current_exception();
        }
    }
    if (first_error) std::rethrow_exception(first_error);
    return blaming("where", "conditions", []() -> Configuration {
        throw InputError("no local size meets them; loosen them, or list sizes that do");
    });
}

}  // namespace wgx
