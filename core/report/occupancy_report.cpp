#include "core/report/occupancy_report.hpp"

#include <algorithm>

namespace wgx {
namespace {

/// Local memory as fixed bytes and bytes for each work-item.
struct Growth {
    i64 fixed = 0;
    i64 per_item = 0;

    i64 at(i64 items) const { return checked_add(fixed, checked_multiply(per_item, items)); }
};

/// Nothing unless every size with the current parameters lies on one line.
std::optional<Growth> growth_of(const OccupancyReport& report) {
    const OccupancyRow& current = report.current;
    Growth growth{current.local_memory.total()};
    for (const bool is_checking : {false, true})
        for (const OccupancyRow& row : report.sizes) {
            const i64 more_items = row.local.items() - current.local.items();
            if (row.parameters != current.parameters) continue;
            if (is_checking && growth.at(row.local.items()) != row.local_memory.total()) return std::nullopt;
            if (is_checking || more_items == 0) continue;
            growth.per_item = (row.local_memory.total() - current.local_memory.total()) / more_items;
            growth.fixed = current.local_memory.total() - growth.per_item * current.local.items();
        }
    return growth;
}

/// Each size of a group with its bytes: every size if they lie on a line, and otherwise those that were swept.
std::vector<Demand> demands_by_size(const OccupancyReport& report) {
    std::vector<Demand> demands;
    if (const auto growth = growth_of(report)) {
        for (i64 items = 1; items <= std::min<i64>(report.architecture.max_group_size, 1 << 16); ++items)
            demands.push_back({Extent::of({items}), report.current.registers, std::max<i64>(0, growth->at(items))});
        return demands;
    }
    for (const OccupancyRow& row : report.sizes)
        if (row.parameters == report.current.parameters) demands.push_back(row.demand());
    std::ranges::stable_sort(demands, {}, [](const Demand& each) { return each.local.items(); });
    return demands;
}

LocalMemoryPlan plan_local_memory(const OccupancyReport& report, const std::vector<Demand>& demands,
                                  const std::vector<LocalArray>& arrays) {
    const Architecture& architecture = report.architecture;
    LocalMemoryPlan plan{architecture.local_bytes_per_group};
    const bool grows = !demands.empty() && demands.front().local_memory_bytes != demands.back().local_memory_bytes;
    for (const Demand& demand : demands) {
        if (!grows || demand.local_memory_bytes > plan.budget_bytes) continue;
        plan.largest_group_that_fits = demand.local.items();
        const Occupancy with = model_occupancy(architecture, demand);
        if (with.occupancy > 0 &&
            with.occupancy == model_occupancy(architecture, {demand.local, demand.registers}).occupancy)
            plan.largest_group_at_no_cost = demand.local.items();
    }
    const OccupancyRow& current = report.current;
    for (const LocalArray& array : arrays) {
        const auto elements_within = [&](i64 bytes) {
            return std::max<i64>(0, bytes - (current.local_memory.total() - array.bytes)) / array.element_bytes;
        };
        ArrayRoom& room = plan.arrays.emplace_back(
            ArrayRoom{array.name, array.bytes / array.element_bytes, elements_within(plan.budget_bytes)});
        if (current.occupancy.occupancy > 0)
            room.most_at_same_occupancy =
                elements_within(local_bytes_for(architecture, current.occupancy.groups_per_unit.value()));
    }
    return plan;
}

std::vector<WhatIf> what_if_curves(const OccupancyReport& report, const std::vector<Demand>& demands) {
    const Architecture& architecture = report.architecture;
    if (!report.current.occupancy.occupancy) return {};
    const Demand now = report.current.demand();
    std::vector<WhatIf> curves{{"local_size", now.local.items()},
                               {"registers", now.registers.value_or(0)},
                               {"local_memory_bytes", now.local_memory_bytes}};
    // Only the ends of each level stretch are kept.
    const auto add = [&](WhatIf& curve, i64 input, const Demand& demand) {
        const double occupancy = model_occupancy(architecture, demand).occupancy.value();
        auto& points = curve.points;
        if (points.size() >= 2 && points.back().second == occupancy && points[points.size() - 2].second == occupancy)
            points.pop_back();
        points.emplace_back(input, occupancy);
    };
    for (const Demand& demand : demands) add(curves[0], demand.local.items(), demand);
    for (i64 registers = 1; registers <= architecture.max_registers; ++registers)
        add(curves[1], registers, {now.local, registers, now.local_memory_bytes});
    for (i64 bytes = 0; bytes <= architecture.local_bytes_per_group; bytes += 128)
        add(curves[2], bytes, {now.local, now.registers, bytes});
    return curves;
}

class RowMaker {
public:
    RowMaker(const OccupancyQuestion& question, const Device* device, const KernelResults* kernel)
        : question_(question), kernel_(kernel) {
        const Architecture own = device != nullptr ? architecture_of(*device) : Architecture{};
        is_own_device = own.name == question.architecture.name;
        // One maker's compilers give much the same count from one design to the next.
        registers_carry_over = is_own_device || (device != nullptr && own.source == question.architecture.source);
        units_ = question.units.value_or(device != nullptr && is_own_device ? units_of(*device) : 0);
    }

    OccupancyRow make(const Extent& local, const Result* result) const {
        OccupancyRow row{.local = local, .registers = question_.registers};
        if (result != nullptr) {
            row.parameters = result->parameters;
            row.local_memory = result->local_memory.value_or(LocalMemory{});
            if (!row.registers && registers_carry_over) row.registers = result->registers;
            if (result->status == Status::ok) row.median_ns = result->median_ns;
            if (is_own_device) row.residency = result->residency;
        }
        if (question_.local_memory_bytes || question_.local_bytes_per_item > 0)
            row.local_memory = {question_.local_memory_bytes.value_or(0),
                                checked_multiply(question_.local_bytes_per_item, local.items())};
        row.occupancy = model_occupancy(question_.architecture, row.demand());
        if (question_.global || kernel_ != nullptr)
            row.device_use =
                model_device_use(row.occupancy, question_.global ? *question_.global : kernel_->global, local, units_);
        return row;
    }

    bool is_own_device = false;
    bool registers_carry_over = false;

private:
    const OccupancyQuestion& question_;
    const KernelResults* kernel_;
    i64 units_ = 0;
};

/// The result with the local size that is asked for; or else the winner; or else the first whose needs are known.
const Result* current_result(const OccupancyQuestion& question, const KernelResults& kernel) {
    const auto rank = [&](const Result& each) {
        const bool is_asked_for = question.local && each.local && each.local->sizes == question.local->sizes;
        return std::tuple(each.local && each.local_memory, is_asked_for, kernel.is_best(each));
    };
    const auto best = std::ranges::max_element(kernel.results, {}, rank);
    return best != kernel.results.end() && std::get<0>(rank(*best)) ? &*best : nullptr;
}

}  // namespace

OccupancyReport answer(const OccupancyQuestion& question, const Device* device, const KernelResults* kernel,
                       const Result* result) {
    if (question.registers.value_or(0) < 0 || question.local_memory_bytes.value_or(0) < 0 ||
        question.local_bytes_per_item < 0 || question.units.value_or(1) < 1)
        throw InputError("registers and bytes cannot be negative, and there is at least one compute unit");
    if (kernel != nullptr && (result == nullptr || !result->known_local() || !result->local_memory || question.local))
        result = current_result(question, *kernel);
    if (!question.local && result == nullptr) throw InputError("no local size is given; give one such as 256 or 16x16");
    const Architecture& architecture = question.architecture;
    const RowMaker maker(question, device, kernel);
    OccupancyReport report{kernel != nullptr ? kernel->name : "",
                           kernel != nullptr && device != nullptr ? device->name : "", architecture};

    if (kernel != nullptr)
        for (const Result& each : kernel->results)
            if (each.local && each.local_memory) report.sizes.push_back(maker.make(*each.local, &each));
    for (i64 items = architecture.warp_size; kernel == nullptr && items <= architecture.max_group_size;
         items += architecture.is_cpu ? items : architecture.warp_size)
        report.sizes.push_back(maker.make(Extent::of({items}), nullptr));

    report.current = maker.make(result != nullptr ? result->known_local().value() : question.local.value(), result);
    if (question.local && question.local->sizes != report.current.local.sizes) {
        // A size that was not swept takes the winner's registers, and its bytes from the line that the others lie on.
        Result unswept{
            .parameters = result->parameters, .local_memory = result->local_memory, .registers = result->registers};
        if (const auto growth = growth_of(report); growth && growth->per_item != 0)
            unswept.local_memory = {growth->fixed, growth->per_item * question.local->items()};
        report.current = maker.make(*question.local, &unswept);
        result = nullptr;
    }
    report.registers_origin = maker.is_own_device ? "from the build" : "an estimate, from the build for another design";
    report.registers_are_given = question.registers.has_value();
    if (question.registers || !report.current.registers)
        report.registers_origin = question.registers ? "typed in" : "unknown";
    if (result != nullptr && maker.is_own_device) report.spill_bytes = result->spill_bytes;

    const std::vector<Demand> demands = demands_by_size(report);
    const bool arrays_apply = result != nullptr && !question.local_memory_bytes && question.local_bytes_per_item == 0;
    report.to_fit_one_more = savings_for_one_more_group(architecture, report.current.demand());
    report.plan = plan_local_memory(report, demands,
                                    arrays_apply ? result->local_memory.value().arrays : std::vector<LocalArray>{});
    report.what_if = what_if_curves(report, demands);
    return report;
}

}  // namespace wgx
