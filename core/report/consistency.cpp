#include "core/report/consistency.hpp"

#include <algorithm>

namespace wgx {
namespace {

/// Far above any real count of bytes, work-items or nanoseconds, and leaves room to add and scale them.
constexpr i64 largest_figure = i64{1} << 50;

void require_that(bool holds, std::string_view what) {
    if (!holds) throw InputError("{} is damaged", what);
}

template <class... Figures>
bool are_plausible(const Figures&... figures) {
    const auto is_plausible = [](auto figure) {
        const auto value = static_cast<double>(std::optional(figure).value_or(0));
        return value >= 0 && value <= static_cast<double>(largest_figure);
    };
    return (is_plausible(figures) && ...);
}

bool is_sound(const Result& result) {
    const LocalMemory memory = result.local_memory.value_or(LocalMemory{});
    return are_plausible(result.median_ns, result.low_ns, result.high_ns, result.min_ns, result.max_ns,
                         result.registers, result.spill_bytes, memory.static_bytes, memory.argument_bytes,
                         memory.overhead_bytes) &&
           (!result.local_memory || are_plausible(result.known_local().value_or(Extent{}).items())) &&
           (result.median_ns || (result.status != Status::ok && !result.predicted)) &&
           std::ranges::all_of(memory.arrays, [](const LocalArray& each) {
               return each.element_bytes > 0 && are_plausible(each.bytes);
           });
}

bool is_sound(const RecipeArgument& argument) {
    const Layout& layout = argument.declared.layout;
    return are_plausible(layout.size) && std::ranges::all_of(layout.members, [](const Member& each) {
               return are_plausible(each.offset, each.count);
           });
}

bool is_sound(const Recipe& recipe) {
    const auto followers = std::ranges::count(recipe.arguments, true, &RecipeArgument::follows_choice);
    return !recipe.choices.empty() && std::ranges::all_of(recipe.choices, [&](const RecipeChoice& each) {
        return std::ssize(each.values) == followers;
    }) && std::ranges::all_of(recipe.arguments, [](const RecipeArgument& each) { return is_sound(each); });
}

}  // namespace

void require_consistent(const Report& report) {
    const Device& device = report.device;
    require_that(device.warp_size.value_or(1) > 0 &&
                     are_plausible(device.compute_units, device.max_work_group_size, device.local_memory_bytes,
                                   device.global_memory_bytes, device.warp_size),
                 "its device");
    for (const KernelResults& kernel : report.kernels) {
        for (const Result& result : kernel.results) require_that(is_sound(result), "a result of " + kernel.name);
        require_that(!kernel.best || (is_sound(*kernel.best) && kernel.best->status == Status::ok &&
                                      std::ranges::any_of(kernel.results,
                                                          [&](const Result& each) { return kernel.is_best(each); })),
                     "the winner of " + kernel.name);
        require_that(!kernel.recipe || is_sound(*kernel.recipe), "the recipe of " + kernel.name);
        for (const Contrast& contrast : kernel.contrasts)
            for (const auto& [items, time_ns] : contrast.curve)
                require_that(items > 0 && are_plausible(items, time_ns), "a baseline of " + kernel.name);
    }
    for (const Report& other : report.other_devices) require_consistent(other);
}

}  // namespace wgx
