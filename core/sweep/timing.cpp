#include "core/sweep/timing.hpp"

#include <algorithm>
#include <span>

#include "core/base/clock.hpp"
#include "core/base/text.hpp"
#include "core/statistics/summary.hpp"

namespace wgx {
namespace {

/// Keeps progress flowing, and the cost of a failure small.
constexpr double longest_request_ns = 100e6;
constexpr std::size_t most_turns_a_request = 128;

}  // namespace

Round RoundTimer::time(const std::vector<Turn>& turns, const std::function<void(const Trial&)>& before) {
    const Stopwatch elapsed;
    Round round;
    // After a failure, the same turns go one at a time, to find whose it was.
    std::size_t singly_until = 0;
    while (round.samples.size() < turns.size()) {
        const std::size_t first = round.samples.size();
        Time request{.guards = has_guards() ? Guards::with : Guards::without};
        double expected_ns = 0;
        for (const Turn& turn : std::span(turns).subspan(first)) {
            request.launches.push_back(trials_[turn.entrant].launch);
            request.counts.push_back(turn.count);
            expected_ns += turn.count * entrants_[turn.entrant].estimate(conditions_);
            if (first < singly_until || expected_ns > longest_request_ns ||
                request.counts.size() == most_turns_a_request)
                break;
        }
        CheckedTrial& trial = trials_[turns[first].entrant];
        before(trial);
        Trial nobody;
        const bool is_single = request.counts.size() == 1;
        const double limit = timeout_seconds_ + (is_single ? 0 : 2 * longest_request_ns / 1e9);
        if (attempt_launch(is_single && has_guards() ? trial : nobody, timeout_seconds_, [&] {
                std::ranges::move(bench_.time(request, limit).times_ns, std::back_inserter(round.samples));
            }))
            continue;
        // It may only have read a little way outside a buffer, which does no harm in a guard zone.
        if (!has_guards()) {
            keep_guards("a launch failed");
            continue;
        }
        if (is_single) round.samples.emplace_back();
        if (!is_single) singly_until = first + request.counts.size();
    }
    round.elapsed_ns = elapsed.nanoseconds();
    return round;
}

bool RoundTimer::contradicts_check(std::size_t entrant) const {
    constexpr double beyond_noise = 3;
    if (has_guards() || !trials_[entrant].checked) return false;
    const double raced_ns = entrants_[entrant].estimate(conditions_);
    const double checked_ns = trials_[entrant].checked.value().time_ns();
    return raced_ns > beyond_noise * checked_ns ||
           checked_ns > beyond_noise * raced_ns + conditions_.lone_overhead_ns();
}

void RoundTimer::compare_with_check(std::size_t entrant) {
    if (contradicts_check(entrant))
        keep_guards(fmt::format("{} took {}, not {}", trials_[entrant].label(),
                                format_duration(entrants_[entrant].estimate(conditions_)),
                                format_duration(trials_[entrant].checked.value().time_ns())));
}

void RoundTimer::keep_guards(const std::string& symptom) {
    why_guarded_ = {"guard-zones",
                    fmt::format("Without guard zones round the buffers, {}, so these times are with them. "
                                "Unless the device was busy, the kernel may read outside a buffer; check its indices.",
                                symptom)};
}

void summarise(const CheckedTrial& trial, const Entrant& entrant, Result& result) {
    if (const auto& prediction = trial.prediction) {
        result.predicted = true;
        result.median_ns = prediction->time_ns;
        result.samples = prediction->pilots;
        result.reason = fmt::format("too slow to launch in full; its time is predicted from 1/{:.0f} of its groups",
                                    prediction->scale);
        if (prediction->twin != nullptr && prediction->twin->result.status == Status::ok) result.status = Status::ok;
        return;
    }
    if (!trial.checked || !trial.is_viable()) return;
    const std::vector<double> samples =
        entrant.samples.empty() ? std::vector{trial.checked->time_ns()} : entrant.samples;
    result.samples = std::ssize(samples);
    result.median_ns = median(samples);
    result.min_ns = std::ranges::min(samples);
    result.max_ns = std::ranges::max(samples);
    if (const auto interval = median_interval(samples)) {
        result.low_ns = interval->low;
        result.high_ns = interval->high;
    }
}

std::vector<Finding> timing_findings(const KernelResults& results, const Device& device,
                                     const std::string& timer_fault) {
    std::vector<Finding> findings;
    if (!timer_fault.empty())
        findings.push_back(
            {"timer", fmt::format("The device's timer {}, so these times are from the host's clock. They "
                                  "include the cost of starting a launch and waiting for it.",
                                  timer_fault)});
    // An empty kernel takes about half of this: 5 µs on an H100, and longer where threads must be woken.
    const double shortest_ns = std::max(device.type == DeviceType::cpu || !timer_fault.empty() ? 40e3 : 10e3,
                                        10 * static_cast<double>(device.timer_resolution_ns));
    if (results.best && !results.is_other_global && results.best->median_ns < shortest_ns)
        findings.push_back(
            {"too-short", fmt::format("At {}, the kernel is too short to rank: most of that is the cost of "
                                      "any launch. Sweep a larger problem, or do more in each launch.",
                                      format_duration(results.best->median_ns.value_or(0)))});
    return findings;
}

}  // namespace wgx
