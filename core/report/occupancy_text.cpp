#include "core/report/occupancy_text.hpp"

#include "core/base/text.hpp"

namespace wgx {
namespace {

std::string percent(double fraction) {
    return fmt::format("{:.3g}%", 100 * fraction);
}

Cell fraction_cell(double fraction) {
    return {percent(fraction), fraction};
}

std::string limiter_words(const std::string& name) {
    return name == "warps" || name == "groups" ? "the limit on " + name : replace_all(name, "-", " ");
}

std::string inputs_text(const OccupancyReport& report) {
    const OccupancyRow& row = report.current;
    std::string text = row.registers
                           ? fmt::format("{} ({})", counted(*row.registers, "register"), report.registers_origin)
                           : "Registers are unknown";
    if (report.spill_bytes > 0) text += fmt::format(", spilling {} bytes", report.spill_bytes.value());
    text += fmt::format("; {} of local memory.", counted(row.local_memory.total(), "byte"));
    std::vector<std::string> limits;
    for (const auto& [name, groups] : row.occupancy.limits)
        limits.push_back(fmt::format("{} by {}", groups, limiter_words(name)));
    return limits.empty() ? text : text + " Room for groups: " + join(limits, ", ") + ".";
}

std::string savings_text(const Savings& savings) {
    std::vector<std::string> parts;
    if (savings.registers) parts.push_back(counted(*savings.registers, "register"));
    if (savings.local_memory_bytes) parts.push_back(counted(*savings.local_memory_bytes, "byte") + " of local memory");
    return parts.empty() ? "" : "Free " + prose_list(parts) + " to fit one more group.";
}

std::string hidden_costs_text(const OccupancyReport& report) {
    const OccupancyRow& row = report.current;
    std::vector<std::string> costs;
    if (row.occupancy.lanes_filled < 1 && !report.architecture.is_cpu)
        costs.push_back(percent(1 - row.occupancy.lanes_filled) + " of lanes idle in a partial warp");
    if (const auto& use = row.device_use) {
        if (use->padded_items > 0.001) costs.push_back(percent(use->padded_items) + " of work-items are padding");
        if (use->units_used < 1) {
            costs.push_back(percent(1 - use->units_used) + " of compute units get no group");
        } else if (use->places_filled < 0.98 && !report.architecture.is_cpu && !report.architecture.is_generic) {
            costs.push_back(fmt::format("{} of places stay empty over {:.3g} waves of groups",
                                        percent(1 - use->places_filled), use->waves));
        }
    }
    return costs.empty() ? "" : "Also: " + join(costs, "; ") + ".";
}

std::string residency_text(const OccupancyReport& report) {
    const OccupancyRow& row = report.current;
    if (!row.residency) return "";
    const Residency& measured = *row.residency;
    std::string text =
        fmt::format("Measured: {:.2f} groups a unit alive at once when held, and {:.2f} when left to run.",
                    measured.groups_per_unit, measured.unheld_groups_per_unit);
    if (row.device_use && row.device_use->waves < 1) text += " The launch has too few groups to fill the device.";
    if (measured.registers && row.registers && measured.registers != row.registers && !report.registers_are_given)
        text +=
            fmt::format(" Counting changed the registers from {} to {}, for which the model gives {}.", *row.registers,
                        *measured.registers,
                        model_occupancy(report.architecture, {row.local, measured.registers, row.local_memory.total()})
                            .groups_per_unit.value_or(0));
    return text;
}

}  // namespace

Cell occupancy_cell(const Occupancy& occupancy) {
    if (!occupancy.occupancy) return {};
    return {(occupancy.basis == Basis::at_most ? "≤ " : "") + percent(*occupancy.occupancy), *occupancy.occupancy};
}

Cell residency_cell(const std::optional<Residency>& residency) {
    return residency ? Cell{fmt::format("{:.2f}", residency->groups_per_unit), residency->groups_per_unit} : Cell{};
}

std::string limiters_text(const Occupancy& occupancy) {
    std::vector<std::string> names;
    for (const Limiter limiter : occupancy.limiters)
        if (occupancy.occupancy || occupancy.groups_per_unit == 0)
            names.push_back(replace_all(name_of(limiter), "-", " "));
    return join(names, ", ");
}

std::string headline_of(const OccupancyReport& report) {
    const OccupancyRow& row = report.current;
    const Occupancy& occupancy = row.occupancy;
    const std::string subject =
        fmt::format("{}{} on {}", report.kernel.empty() ? "Local size " : report.kernel + " at ",
                    to_string(Configuration{row.local, row.parameters}),
                    report.architecture.is_generic || report.architecture.is_cpu ? report.architecture.title
                                                                                 : report.architecture.name);
    std::vector<std::string> limiters;
    for (const Limiter limiter : occupancy.limiters) limiters.push_back(limiter_words(name_of(limiter)));
    if (occupancy.groups_per_unit == 0)
        return fmt::format("{} cannot launch: one group exceeds {}.", subject,
                           replace_all(prose_list(limiters), "local memory", "the local memory"));
    if (occupancy.basis == Basis::cpu)
        return fmt::format(
            "{}: a core runs one group at a time. {} of vector lanes are filled{} (modelled).", subject,
            percent(occupancy.lanes_filled),
            row.device_use ? fmt::format(", and the cores are {} busy", percent(row.device_use->places_filled)) : "");
    if (!occupancy.occupancy)
        return fmt::format(
            "{}: at least one group fits a compute unit. This design is not in the tables, so that is only a bound.",
            subject);
    return fmt::format("{}: {}{} occupancy (modelled), with {} and {} of {} warps a compute unit, set by {}.", subject,
                       occupancy.basis == Basis::at_most ? "at most " : "", percent(*occupancy.occupancy),
                       counted(occupancy.groups_per_unit.value(), "group"), occupancy.warps_per_unit.value(),
                       report.architecture.max_warps, prose_list(limiters));
}

std::vector<std::string> details_of(const OccupancyReport& report) {
    std::vector<std::string> lines{report.architecture.is_cpu ? "" : inputs_text(report),
                                   savings_text(report.to_fit_one_more), hidden_costs_text(report),
                                   residency_text(report)};
    std::erase(lines, "");
    return lines;
}

std::vector<std::string> local_memory_advice(const OccupancyReport& report) {
    const LocalMemory& memory = report.current.local_memory;
    const LocalMemoryPlan& plan = report.plan;
    std::vector<std::string> lines{fmt::format(
        "Local memory: {} static + {} in arguments + {} overhead = {} of the {} bytes that a group may take.",
        memory.static_bytes, memory.argument_bytes, memory.overhead_bytes, memory.total(), plan.budget_bytes)};
    if (report.architecture.local_reserved > 0)
        lines[0] += fmt::format(" The system sets {} more aside.", report.architecture.local_reserved);
    if (plan.largest_group_that_fits) {
        lines.push_back(fmt::format("The largest group that fits has {} work-items.", *plan.largest_group_that_fits));
        if (report.current.occupancy.occupancy)
            lines.back() += plan.largest_group_at_no_cost
                                ? fmt::format(" The largest whose local memory costs no occupancy has {}.",
                                              *plan.largest_group_at_no_cost)
                                : " Local memory costs occupancy at every size.";
    }
    for (const ArrayRoom& array : plan.arrays)
        lines.push_back(fmt::format(
            "{} has {}, and {} would fit{}.", array.name, counted(array.elements, "element"), array.most_that_fit,
            array.most_at_same_occupancy
                ? fmt::format(", or {} with no fewer groups resident", *array.most_at_same_occupancy)
                : ""));
    return lines;
}

Table occupancy_table(const OccupancyReport& report) {
    const bool is_cpu = report.architecture.is_cpu;
    Table table{{{"local", "Local size"},
                 {"parameters", "Parameters"},
                 {"architecture"},
                 {"basis"},
                 {"median_ns", "Time", "Measured, on the device that was swept."},
                 {"occupancy", "Occupancy", "Modelled: resident warps over the most that a compute unit can hold."},
                 {"limiters", "Set by"},
                 {"groups_per_unit", "Groups", "Modelled: resident at once on one compute unit."},
                 {"measured_groups_per_unit", "Measured",
                  "The most groups alive at once on the device, over its compute units."},
                 {"registers", "Registers"},
                 {"lanes_filled", "Lanes", "Of the lanes in a group's warps or vectors, those that hold a work-item."},
                 {"places_filled", is_cpu ? "Cores busy" : "Places",
                  "Of the device's places for groups, those taken over the whole launch."},
                 {"waves"},
                 {"units_used"},
                 {"padded_items"},
                 {"static_bytes", "Static", "Bytes of __local arrays."},
                 {"argument_bytes", "Arguments", "Bytes of __local arguments."},
                 {"overhead_bytes", "Overhead", "Bytes that the driver adds."},
                 {"local_budget_used", "Of budget", "Local memory over the most that one group may take."}},
                {}};
    for (const OccupancyRow& row : report.sizes) {
        const auto use = [&](double DeviceUse::*member) {
            return row.device_use ? fraction_cell((*row.device_use).*member) : Cell{};
        };
        const LocalMemory& memory = row.local_memory;
        const auto bytes = [&](i64 count) { return memory.total() > 0 ? count_cell(count) : Cell{"", 0.0}; };
        table.rows.push_back(
            {text_cell(to_string(row.local)), parameters_cell(row.parameters), text_cell(report.architecture.name),
             text_cell(name_of(row.occupancy.basis)), time_cell(row.median_ns), occupancy_cell(row.occupancy),
             text_cell(limiters_text(row.occupancy)), count_cell(row.occupancy.groups_per_unit),
             residency_cell(row.residency), count_cell(row.registers), fraction_cell(row.occupancy.lanes_filled),
             use(&DeviceUse::places_filled), use(&DeviceUse::waves), use(&DeviceUse::units_used),
             use(&DeviceUse::padded_items), bytes(memory.static_bytes), bytes(memory.argument_bytes),
             bytes(memory.overhead_bytes),
             memory.total() > 0 ? fraction_cell(ratio(memory.total(), report.plan.budget_bytes)) : Cell{"", 0.0}});
    }
    return table;
}

}  // namespace wgx
