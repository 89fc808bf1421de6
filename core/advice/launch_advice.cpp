#include "core/advice/launch_advice.hpp"

#include <algorithm>
#include <cmath>

#include "core/advice/cost_model.hpp"
#include "core/advice/memory_advice.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr double well_filled = 0.8;

class Adviser {
public:
    Adviser(const KernelResults& kernel, const Device& device)
        : kernel_(kernel),
          best_(kernel.best.value()),
          architecture_(architecture_of(device)),
          units_(units_of(device)),
          occupancy_(best_.occupancy.value_or(Occupancy{})) {}

    void on_driver_choice() {
        const Result* const baseline = baseline_of(kernel_);
        if (baseline == nullptr || !best_.local || baseline->tied_with_best || slowdown(*baseline) < 1.25) return;
        add("driver-choice",
            fmt::format("Left to itself the driver picks {}, which takes {}.",
                        baseline->driver_local ? to_string(*baseline->driver_local) : "a size",
                        format_duration(baseline->median_ns.value())),
            fmt::format("Pass {} as the local size{}.", to_string(*best_.local),
                        best_.padded ? ", with the global size rounded up to " + to_string(best_.global) : ""),
            slowdown(*baseline), baseline->predicted ? GainBasis::estimated : GainBasis::measured);
    }

    void on_padding() {
        const Result* const exact =
            fastest([&](const Result& each) { return !each.padded && each.parameters == best_.parameters; });
        if (best_.padded && exact != nullptr && !exact->tied_with_best && slowdown(*exact) >= 1.25)
            add("padding",
                fmt::format("Few sizes divide {}, and the best of those tried, {}, takes {}.", to_string(exact->global),
                            to_string(exact->configuration()), format_duration(exact->median_ns.value())),
                fmt::format("Round the global size up to {}. The kernel already turns the extra work-items away.",
                            to_string(best_.global)),
                slowdown(*exact), exact->predicted ? GainBasis::estimated : GainBasis::measured);
    }

    /// Only where the sweep had no full warps to try. If it had, and they lost, the loss is not what matters.
    void on_partial_warps() {
        const auto is_full = [](const Result& each) {
            return each.occupancy && each.occupancy->lanes_filled >= well_filled;
        };
        if (!best_.known_local() || occupancy_.lanes_filled >= well_filled || fastest(is_full) != nullptr ||
            kernel_.global.items() < architecture_.warp_size)
            return;
        const std::string waste = fmt::format("A group of {} fills {:.0f}% of the lanes in its {}s of {}.",
                                              to_string(*best_.known_local()), 100 * occupancy_.lanes_filled,
                                              architecture_.is_cpu ? "vector" : "warp", architecture_.warp_size);
        const bool lacks_padding = std::ranges::any_of(kernel_.results, [&](const Result& each) {
            return each.needs_padding && each.local.value().items() % architecture_.warp_size == 0;
        });
        if (lacks_padding)
            return add("padding",
                       fmt::format("{} Better sizes do not divide {}, and the kernel cannot be padded.", waste,
                                   to_string(kernel_.global)),
                       "Pass the problem size as an argument, use it instead of get_global_size, and return where an "
                       "id is past it.",
                       1 / occupancy_.lanes_filled);
        add("partial-warps", waste, fmt::format("Use a multiple of {} work-items.", architecture_.warp_size),
            1 / occupancy_.lanes_filled);
    }

    void on_few_groups() {
        if (!best_.groups) return;
        const i64 groups = best_.groups->items();
        const auto fills_units = [&](const Result& each) { return each.groups && each.groups->items() >= units_; };
        // Each part of a unit needs a warp of its own, and more to cover the waits for memory.
        const i64 wanted = architecture_.is_cpu ? 0 : 2 * units_ * architecture_.partitions * architecture_.warp_size;
        if (kernel_.global.items() < wanted)
            return add(
                "few-groups",
                fmt::format("{} in {} cannot keep {} compute units busy, which takes {} or more.",
                            counted(kernel_.global.items(), "work-item"), counted(groups, "group"), units_, wanted),
                "Give each launch more work, or share each work-item's loop among several.",
                std::sqrt(ratio(wanted, kernel_.global.items())));
        if (groups < units_ && fastest(fills_units) == nullptr)
            add("few-groups",
                fmt::format("With {}, only {} of the {} compute units get any work.", counted(groups, "group"), groups,
                            units_),
                "Use smaller groups, or more work-items.", ratio(units_, groups));
    }

    /// It matters only if more groups are waiting, memory is not the limit, and no size has shown that more is no help.
    void on_occupancy() {
        const auto limiter = std::ranges::find_if(occupancy_.limiters, [](Limiter each) {
            return each == Limiter::registers || each == Limiter::local_memory;
        });
        const double now = occupancy_.occupancy.value_or(1);
        const i64 resident = occupancy_.groups_per_unit.value_or(0);
        const auto has_more = [&](const Result& each) {
            return each.occupancy && each.occupancy->occupancy > 1.4 * now;
        };
        if (limiter == occupancy_.limiters.end() || now > 0.4 || resident == 0 ||
            best_.groups.value().items() <= resident * units_ || headroom() < 1.4 || fastest(has_more) != nullptr)
            return;
        const Demand demand{best_.known_local().value(), best_.registers, best_.local_memory.value().total()};
        const Savings savings = savings_for_one_more_group(architecture_, demand);
        std::vector<std::string> cuts;
        if (savings.registers) cuts.push_back(counted(*savings.registers, "register"));
        if (savings.local_memory_bytes) cuts.push_back(format_bytes(*savings.local_memory_bytes) + " of local memory");
        if (cuts.empty()) return;
        add("occupancy",
            fmt::format(
                "With {}, a compute unit holds {}: {:.0f}% occupancy, which leaves little to run while others wait.",
                *limiter == Limiter::registers ? counted(best_.registers.value_or(0), "register") + " a work-item"
                                               : format_bytes(demand.local_memory_bytes) + " of local memory a group",
                counted(resident, "group"), 100 * now),
            fmt::format("Free {} to fit one more group.", prose_list(cuts)), std::sqrt(ratio(resident + 1, resident)));
    }

    void on_spills() {
        if (best_.spill_bytes > 0)
            add("spills",
                fmt::format("The compiler ran out of registers{}, and moves {} a work-item to and from memory.",
                            best_.registers ? fmt::format(" at {}", *best_.registers) : "",
                            format_bytes(*best_.spill_bytes)),
                "Keep fewer values alive at once: shrink private arrays, unroll less, or split the kernel.", {});
    }

    /// A kernel with much arithmetic for each byte is not expected to keep up with a copy.
    void on_bandwidth(const Trace& trace) {
        constexpr double most_steps_a_byte = 6;
        i64 bytes = 0;
        for (const BufferTraffic& each : trace.traffic) bytes += each.group_bytes_read + each.group_bytes_written;
        if (!kernel_.bandwidth || kernel_.bandwidth->share() > (architecture_.is_cpu ? 0.1 : 0.35) || is_too_short() ||
            ratio(trace.steps, bytes * trace.groups_traced) > most_steps_a_byte)
            return;
        add("bandwidth", to_string(*kernel_.bandwidth),
            advice.empty() ? "It does little arithmetic, so it is waiting on memory. Let each work-item move more at "
                             "once, as float4 does."
                           : "It does little arithmetic, so that is the room that the other findings have.",
            {});
    }

    void on_memory(const Trace& trace) {
        for (Finding finding : memory_advice(trace)) {
            if (architecture_.is_cpu) {
                finding.modelled_for = trace.architecture.name;
            } else if (finding.gain = std::min(finding.gain.value(), headroom()); finding.gain < 1.05) {
                continue;
            }
            advice.push_back(std::move(finding));
        }
    }

    std::vector<Finding> advice;

private:
    bool is_too_short() const { return std::ranges::count(kernel_.findings, "too-short", &Finding::kind) > 0; }
    double slowdown(const Result& result) const { return time_of(result) / time_of(best_); }

    /// No change to the code makes a kernel faster than a copy of its data.
    double headroom() const { return kernel_.bandwidth && !is_too_short() ? 1 / kernel_.bandwidth->share() : INFINITY; }

    const Result* fastest(const std::function<bool(const Result&)>& keep) const {
        const Result* found = nullptr;
        for (const Result& each : kernel_.results)
            if (each.status == Status::ok && each.median_ns && keep(each) &&
                (found == nullptr || each.median_ns < found->median_ns))
                found = &each;
        return found;
    }

    void add(std::string kind, std::string message, std::string remedy, std::optional<double> gain,
             GainBasis basis = GainBasis::estimated) {
        if (gain && basis == GainBasis::estimated && !architecture_.is_cpu && kind != "driver-choice") {
            gain = std::min(*gain, headroom());
            if (gain < 1.05) return;
        }
        advice.push_back({std::move(kind), std::move(message), kernel_.file, kernel_.line, "", std::move(remedy), gain,
                          gain ? basis : GainBasis::unknown});
    }

    const KernelResults& kernel_;
    const Result& best_;
    Architecture architecture_;
    i64 units_;
    Occupancy occupancy_;
};

}  // namespace

std::vector<Finding> sweep_advice(const KernelResults& kernel, const Device& device,
                                  const std::optional<Trace>& trace) {
    Adviser adviser(kernel, device);
    if (trace) adviser.on_memory(*trace);
    adviser.on_partial_warps();
    adviser.on_few_groups();
    adviser.on_occupancy();
    adviser.on_spills();
    if (trace) adviser.on_bandwidth(*trace);
    adviser.on_driver_choice();
    adviser.on_padding();
    return adviser.advice;
}

}  // namespace wgx
