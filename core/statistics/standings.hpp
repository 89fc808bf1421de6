#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/base/checked.hpp"

namespace wgx {

/// What is known of the device's timing before any sample.
struct Conditions {
    /// As the driver reports it. The samples may show that the timer is finer.
    double timer_resolution_ns = 1;
    /// A CPU also runs other programs, so that any launch may lose a time slice.
    bool shares_cores = false;
    /// A GPU may also draw a display, so that any launch may wait for a frame.
    bool draws_frames = false;

    /// A smaller fraction is not worth giving up a usual size for.
    double indifference() const { return shares_cores ? 0.02 : 0.01; }
    /// Times from different rounds differ by up to this fraction with no change in the device's pace.
    double change_of_pace() const { return 5 * indifference(); }
    /// How much longer than the rest a launch on its own may take, on top of any relative noise.
    double lone_overhead_ns() const { return shares_cores ? 5e6 : 50e3; }
};

/// One configuration's times, in nanoseconds.
struct Entrant {
    /// Of the launch that was checked, which may have been slowed by being the first. Nothing if it takes no part.
    std::optional<double> first_ns;
    /// Among entrants that cannot be told apart, the lowest wins, so that repeated races agree.
    double preference = 0;
    /// Is measured for comparison, and wins only if it is clearly the fastest.
    bool is_baseline = false;
    /// The verdict compares with it, so its time should not rest on a first launch.
    bool is_compared = false;
    std::vector<double> samples;
    /// Its samples were taken afresh after the finalists were chosen, so they owe nothing to luck.
    bool is_finalist = false;
    /// What the first launch would have taken had it never waited for a core, where that is known.
    std::optional<double> first_running_ns;

    /// A trimmed mean: a slow spell raises it alike for all that shared the spell, where a median may jump for one
    /// and not the next. Noise only ever adds time, so with two samples or fewer the least is the better guess.
    double estimate(const Conditions& conditions) const;
};

/// Sizes this close to the winner tie with it, however well they are known.
inline constexpr double tie_width = 0.02;

using Indices = std::vector<std::size_t>;

void add_once(Indices& indices, std::size_t index);

/// Compares entrants by their samples so far. It holds a reference to them.
class Ranking {
public:
    Ranking(const std::vector<Entrant>& entrants, const Conditions& conditions);

    const Entrant& entrant(std::size_t i) const { return entrants_[i]; }
    double estimate(std::size_t i) const { return estimates_[i]; }
    /// The time that a report shows.
    double median_ns(std::size_t i) const { return medians_[i]; }
    const Conditions& conditions() const { return conditions_; }

    Indices fastest_first(const std::function<bool(const Entrant&)>& keep = {}) const;
    /// Those that take at most `factor` times the least time, plus `extra_ns`. The fastest is first.
    Indices within(double factor, double extra_ns = 0) const;
    /// The finalists other than the baselines, fastest first.
    Indices sizes_in_the_final() const;
    Indices most_usual_first(Indices field) const;

    /// One sample's relative standard deviation, pooled over the entrants and robust to outliers.
    double noise() const { return noise_.value_or(0); }
    /// Until it is, the noise reads as none, and any gap would pass for certain.
    bool is_noise_known() const { return noise_.has_value(); }
    /// The relative standard error of the ratio of two entrants' estimates.
    double error(std::size_t a, std::size_t b) const;
    /// How much longer `a` takes than `b`, as a logarithm.
    double gap(std::size_t a, std::size_t b) const;

    /// The gap to `leader` within which a more usual size is chosen instead.
    double slack(std::size_t leader) const;
    /// The most preferred of `order`'s entrants that are as good as its first.
    std::size_t choice_of(const Indices& order) const;
    /// Whether it is within the tie width of `leader`, or within the noise, or may have the lower median.
    bool keeps_up(std::size_t entrant, std::size_t leader) const;

private:
    const std::vector<Entrant>& entrants_;
    Conditions conditions_;
    std::vector<double> estimates_;
    std::vector<double> medians_;
    std::optional<double> noise_;
    double tick_ns_ = 0;
};

struct Standings {
    std::optional<std::size_t> winner;
    std::vector<bool> tied;
};

Standings standings(const std::vector<Entrant>& entrants, const Conditions& conditions);

}  // namespace wgx
