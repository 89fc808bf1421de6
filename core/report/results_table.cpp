#include "core/report/results_table.hpp"

#include "core/base/text.hpp"
#include "core/report/occupancy_text.hpp"

namespace wgx {
namespace {

struct Row {
    const KernelResults& kernel;
    const Result& result;
    bool shows_problem;
};

struct ResultColumn {
    Column column;
    Cell (*cell)(const Row&);
};

Cell flag_cell(bool flag) {
    return text_cell(flag ? "true" : "false");
}

template <int Axis>
Cell axis_cell(const Row& row) {
    const auto& local = row.result.known_local();
    return local ? count_cell((*local)[Axis]) : Cell{};
}

Cell local_cell(const Row& row) {
    const Result& result = row.result;
    if (result.local) return text_cell(to_string(*result.local));
    return {result.driver_local ? fmt::format("driver ({})", to_string(*result.driver_local)) : "driver", "driver"};
}

Occupancy occupancy_of(const Row& row) {
    return row.result.occupancy.value_or(Occupancy{});
}

Cell median_cell(const Row& row) {
    Cell cell = time_cell(row.result.median_ns);
    if (row.result.predicted) cell.shown.insert(0, "≈");
    return cell;
}

Cell spread_cell(const Row& row) {
    const Result& result = row.result;
    if (!result.low_ns || !result.high_ns || !result.median_ns) return {};
    const double percent = 50 * (*result.high_ns - *result.low_ns) / std::max(1.0, *result.median_ns);
    return {fmt::format("±{:.1f}%", percent), percent};
}

Cell slowdown_cell(const Row& row) {
    if (!row.kernel.best || (row.result.status != Status::ok && !row.result.predicted)) return {};
    const double factor = row.result.median_ns.value_or(0) / std::max(1.0, row.kernel.best->median_ns.value_or(0));
    return {fmt::format("{:.2f}x", factor), factor};
}

Cell note_cell(const Row& row) {
    std::vector<std::string> notes;
    if (row.result.tied_with_best) notes.emplace_back(row.kernel.is_best(row.result) ? "best" : "tied with the best");
    if (row.result.is_current) notes.emplace_back("what your program uses");
    if (row.result.padded) notes.push_back("padded to " + to_string(row.result.global));
    if (row.result.above_reported_limit && row.result.median_ns) notes.emplace_back("above the reported limit");
    if (!row.result.reason.empty()) notes.push_back(row.result.reason);
    return {join(notes, "; "), row.result.reason};
}

const std::vector<ResultColumn>& result_columns() {
    static const std::vector<ResultColumn> columns{
        {{"kernel", "Kernel"}, [](const Row& row) { return text_cell(row.kernel.name); }},
        {{"local", "Local size", "The work-group's shape. The driver's own choice is seen with a probe kernel."},
         local_cell},
        {{"local_x"}, axis_cell<0>},
        {{"local_y"}, axis_cell<1>},
        {{"local_z"}, axis_cell<2>},
        {{"parameters", "Parameters"}, [](const Row& row) { return parameters_cell(row.result.parameters); }},
        {{"problem", "Problem"},
         [](const Row& row) {
             return Cell{row.shows_problem ? to_string(row.kernel.global) : "", to_string(row.kernel.global)};
         }},
        {{"global"}, [](const Row& row) { return text_cell(to_string(row.result.global)); }},
        {{"groups", "Groups", "Work-groups in the launch, along each axis."},
         [](const Row& row) {
             return row.result.groups
                        ? Cell{to_string(*row.result.groups), static_cast<double>(row.result.groups->items())}
                        : Cell{};
         }},
        {{"status", "Status", "Only a size that is ok can win."},
         [](const Row& row) { return text_cell(name_of(row.result.status)); }},
        {{"median_ns", "Median",
          "Measured by the device's own timer, for the kernel alone. A ≈ marks a prediction from a pilot."},
         median_cell},
        {{"low_ns"}, [](const Row& row) { return time_cell(row.result.low_ns); }},
        {{"high_ns"}, [](const Row& row) { return time_cell(row.result.high_ns); }},
        {{"min_ns"}, [](const Row& row) { return time_cell(row.result.min_ns); }},
        {{"max_ns"}, [](const Row& row) { return time_cell(row.result.max_ns); }},
        {{"spread_percent", "95% CI", "Half the width of the median's confidence interval, which takes six samples."},
         spread_cell},
        {{"samples", "Samples", "Sizes that are clearly slower get few."},
         [](const Row& row) {
             return row.result.samples > 0 ? count_cell(row.result.samples) : Cell{"", 0.0};
         }},
        {{"slowdown", "vs best", "The median over the winner's."}, slowdown_cell},
        {{"best"}, [](const Row& row) { return flag_cell(row.kernel.is_best(row.result)); }},
        {{"tied_with_best"}, [](const Row& row) { return flag_cell(row.result.tied_with_best); }},
        {{"predicted"}, [](const Row& row) { return flag_cell(row.result.predicted); }},
        {{"padded"}, [](const Row& row) { return flag_cell(row.result.padded); }},
        {{"above_reported_limit"}, [](const Row& row) { return flag_cell(row.result.above_reported_limit); }},
        {{"local_memory_bytes"},
         [](const Row& row) {
             return row.result.local_memory ? count_cell(row.result.local_memory->total()) : Cell{};
         }},
        {{"registers"}, [](const Row& row) { return count_cell(row.result.registers); }},
        {{"spill_bytes"}, [](const Row& row) { return count_cell(row.result.spill_bytes); }},
        {{"groups_per_unit"}, [](const Row& row) { return count_cell(occupancy_of(row).groups_per_unit); }},
        {{"occupancy", "Occupancy", "Modelled: resident warps over the most that a compute unit can hold."},
         [](const Row& row) { return occupancy_cell(occupancy_of(row)); }},
        {{"limiters", "Set by", "The resource that leaves no room for another group."},
         [](const Row& row) { return text_cell(limiters_text(occupancy_of(row))); }},
        {{"measured_groups_per_unit", "Resident", "Measured: the most groups alive at once, over the compute units."},
         [](const Row& row) { return residency_cell(row.result.residency); }},
        {{"reason", "Note"}, note_cell}};
    return columns;
}

}  // namespace

Table results_table(std::span<const KernelResults> kernels) {
    const bool shows_problem = kernels.size() > 1 && std::ranges::any_of(kernels, &KernelResults::is_other_global);
    Table table;
    for (const ResultColumn& each : result_columns()) table.columns.push_back(each.column);
    for (const KernelResults& kernel : kernels)
        for (const Result& result : kernel.results) {
            std::vector<Cell>& cells = table.rows.emplace_back();
            for (const ResultColumn& each : result_columns())
                cells.push_back(each.cell({kernel, result, shows_problem}));
        }
    return table;
}

Table results_table(const Report& report) {
    if (report.other_devices.empty()) return results_table(report.kernels);
    Table table = results_table(std::span<const KernelResults>());
    table.columns.insert(table.columns.begin(), {"device", "Device"});
    const auto add_rows = [&](const Report& each) {
        for (auto& row : results_table(each.kernels).rows) {
            row.insert(row.begin(), text_cell(each.device.name));
            table.rows.push_back(std::move(row));
        }
    };
    add_rows(report);
    std::ranges::for_each(report.other_devices, add_rows);
    return table;
}

std::string describe_result(const KernelResults& kernel, const Result& result) {
    const KernelResults alone{.name = kernel.name, .best = kernel.best, .results = {result}};
    return describe_row(results_table({&alone, 1}), 0);
}

}  // namespace wgx
