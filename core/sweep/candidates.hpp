#pragma once

#include "core/experiment/binder.hpp"

namespace wgx {

inline constexpr i64 max_configurations = 100'000;

struct CandidateLimits {
    i64 max_items = 1;
    Extent max_sizes;
    i64 preferred_multiple = 1;
    /// Whether sizes that do not divide the problem might run.
    bool may_be_uneven = false;
};

/// Powers of two, multiples of the preferred multiple, and divisors of awkward sizes, smallest first.
std::vector<Extent> default_local_sizes(const Extent& global, const CandidateLimits& limits);

/// Every shape made of powers of two, the most usual first.
std::vector<Extent> power_of_two_sizes(int dimensions, i64 max_items);

/// Low for sizes such as 128 and 16x16, which suit most devices and most kernels' assumptions.
double unusualness(const Extent& local);

/// Every combination of the parameters' values.
std::vector<Parameters> parameter_combinations(const Experiment& experiment);

/// `local` with as many dimensions as the problem. Throws InputError if it has more that are not 1.
Extent with_dimensions(Extent local, int dimensions);

/// The local sizes that the experiment lists, in `dimensions` dimensions. Nothing stands for the driver's choice.
std::vector<std::optional<Extent>> listed_local_sizes(const Experiment& experiment, int dimensions);

/// Configurations in which to try compiling and evaluating, the most promising first.
std::vector<Configuration> trial_configurations(const Experiment& experiment, int dimensions,
                                                std::optional<Extent> first);

/// The first configuration for which `works` holds. If there is none, throws what the first to throw threw.
Configuration first_working(const std::vector<Configuration>& configurations,
                            const std::function<bool(const Configuration&)>& works);

}  // namespace wgx
