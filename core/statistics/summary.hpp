#pragma once

#include <optional>
#include <vector>

namespace wgx {

struct Interval {
    double low = 0;
    double high = 0;
};

/// `samples` must not be empty.
double median(std::vector<double> samples);

/// The median, or the lesser of two times, as noise only ever adds to one.
double typical_time(const std::vector<double>& samples);

/// The mean without these fractions of the lowest and the highest samples. The very highest is always left out, so
/// there must be two.
double trimmed_mean(std::vector<double> samples, double lowest, double highest);

/// An interval that holds the true median at least 95% of the time, whatever the distribution.
/// Fewer than six samples cannot give one.
std::optional<Interval> median_interval(std::vector<double> samples);

}  // namespace wgx
