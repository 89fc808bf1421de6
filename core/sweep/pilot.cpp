#include "core/sweep/pilot.hpp"

#include <algorithm>

namespace wgx {
namespace {

constexpr i64 parts_in_a_launch = 32;
/// A size is hopeless at this many times the leader's time. The prediction may be out by a factor of two.
constexpr double hopeless_factor = 5;
/// It is still launched and checked unless that would take this long; or, if its output is known anyway, this long.
constexpr double wasteful_ns = 500e6;
constexpr double needless_ns = 10e6;

/// Lets the groups of a shorter launch do what they would do in the whole one.
std::string whole_range_macros(const Extent& global) {
    return fmt::format(
        "#undef get_global_size\n#undef get_num_groups\n"
        "#define get_global_size(axis) ((size_t)((axis) == 0 ? {} : (axis) == 1 ? {} : (axis) == 2 ? {} : 1))\n"
        "#define get_num_groups(axis) ((get_global_size(axis) + get_local_size(axis) - 1) / get_local_size(axis))\n",
        global[0], global[1], global[2]);
}

/// The most that a local size is known to lose by. A GPU gives a whole warp to even one work-item.
double worst_slowdown(const Device& device, const Extent& local) {
    return device.type == DeviceType::cpu ? 64 : std::max(32.0, ratio(512, local.items()));
}

}  // namespace

/// Macros can change what a kernel uses. One that the analyzer cannot read may use anything.
KernelUses Pilot::uses_of(const Trial& trial) const {
    return bench_.uses(trial.launch.program, trial.launch.kernel)
        .value_or(KernelUses{.sees_groups = true, .range_line = 0});
}

void Pilot::note(const CheckedTrial& trial) {
    if (trial.hidden || !trial.checked || !trial.checked->differences.empty()) return;
    if (leader_ != nullptr && leader_->checked && leader_->checked->time_ns() <= trial.checked->time_ns()) return;
    leader_ = &trial;
    // They rest on the last leader's one launch, which may have stalled.
    biases_.clear();
}

std::optional<Pilot::Part> Pilot::part_of(const Trial& trial, std::optional<int> only_axis) const {
    const Device& device = bench_.device.value();
    const Extent& whole = trial.launch.global;
    const Extent& local = trial.result.known_local().value();
    // Fewer groups than fill the device twice take no less time for being fewer.
    const i64 fewest_groups =
        2 * device.compute_units *
        (device.type == DeviceType::cpu ? 2
                                        : trial.result.occupancy.value_or(Occupancy{}).groups_per_unit.value_or(32));
    for (int axis = whole.dimensions - 1; axis >= 0; --axis) {
        if (only_axis.value_or(axis) != axis) continue;
        const Extent groups = group_counts(whole, local);
        const i64 slices =
            std::max(ceil_div(groups[axis], parts_in_a_launch), ceil_div(fewest_groups, groups.items() / groups[axis]));
        if (4 * slices > groups[axis]) continue;
        Part part{trial.launch, axis, ratio(groups[axis], slices)};
        part.launch.local = local;
        part.launch.global.sizes[axis] = slices * local[axis];
        if (uses_of(trial).range_line) part.launch.program.macros += whole_range_macros(whole);
        return part;
    }
    return std::nullopt;
}

double Pilot::time_of(const Part& part) {
    return part.scale * bench_.time({{part.launch}, {1}}, setup_.experiment.timeout_seconds).times_ns.at(0).at(0);
}

/// The first groups may have more than their share of the work, which the leader's own pilot shows.
std::optional<double> Pilot::bias_along(int axis) {
    if (biases_.contains(axis)) return biases_[axis];
    std::optional<double>& bias = biases_[axis];
    Trial unharmed = *leader_;
    if (const auto part = leader_->result.known_local() ? part_of(*leader_, axis) : std::nullopt)
        attempt_launch(unharmed, 0, [&] {
            // Half of an excess is put down to the fixed cost of a short launch.
            bias = std::max(1.0, std::min(time_of(*part), time_of(*part)) / leader_->checked->time_ns() / 2);
        });
    return bias;
}

/// A stall of any length could make a good size look hopeless, so a pilot must say so twice, and a short one thrice.
std::optional<Prediction> Pilot::predict(const Part& part, double hopeless_ns) {
    constexpr double long_pilot_ns = 200e6;
    Prediction prediction{INFINITY};
    while (prediction.pilots < (prediction.time_ns / part.scale > long_pilot_ns ? 2 : 3)) {
        const double time_ns = time_of(part);
        if (time_ns < hopeless_ns) return std::nullopt;
        prediction = {std::min(prediction.time_ns, time_ns), prediction.pilots + 1, part.scale};
    }
    const std::optional<double> bias = bias_along(part.axis);
    prediction.time_ns /= bias.value_or(part.scale);
    return prediction.time_ns < hopeless_ns ? std::nullopt : std::optional(prediction);
}

bool Pilot::rules_out(CheckedTrial& trial) {
    if (leader_ == nullptr || !leader_->checked || !trial.result.known_local() || setup_.experiment.thorough)
        return false;
    const Device& device = bench_.device.value();
    const double lead_ns = leader_->checked->time_ns();
    const double worst_ns = lead_ns * worst_slowdown(device, *trial.result.known_local());
    const std::optional<Part> part = worst_ns < needless_ns ? std::nullopt : part_of(trial);
    if (!part) return false;

    const bool is_twin = trial.problem == leader_->problem && same_arguments(trial.launch, leader_->launch) &&
                         !uses_of(trial).sees_groups;
    const bool needs_build =
        uses_of(trial).range_line || (device.is_pocl() && least_range_alike_to_pocl(part->launch) !=
                                                              least_range_alike_to_pocl(trial.whole_launch()));
    // Wide groups are seldom far behind. The driver's choice is measured if possible, as the verdict compares with it.
    const bool is_narrow = trial.result.local && (*trial.result.local)[0] < 32;
    const double least_ns = is_twin && !needs_build && is_narrow ? needless_ns : wasteful_ns;
    // A CPU has no watchdog, and its compiler is slow.
    const double worth_ns = least_ns * (needs_build && device.type == DeviceType::cpu ? 16 : 1);
    if (worst_ns < worth_ns || !bench_.build(part->launch.program).succeeded) return false;

    const bool ran = attempt_launch(trial, setup_.experiment.timeout_seconds, [&] {
        trial.prediction = predict(*part, std::max(least_ns, hopeless_factor * lead_ns));
    });
    if (trial.prediction && is_twin) trial.prediction->twin = leader_;
    return !ran || trial.prediction;
}

}  // namespace wgx
