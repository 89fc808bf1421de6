#include "core/device/launch_rules.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace wgx {

std::optional<std::string> broken_device_rule(const Device& device, const Extent& local) {
    if (local.items() > device.max_work_group_size)
        return fmt::format("{} work-items exceed the device's limit of {} a work-group", local.items(),
                           device.max_work_group_size);
    for (int axis = 0; axis < 3; ++axis)
        if (local[axis] > device.max_work_item_sizes[axis])
            return fmt::format("local size {} in {} exceeds the device's limit of {} in that dimension", local[axis],
                               axis_names[axis], device.max_work_item_sizes[axis]);
    return std::nullopt;
}

bool needs_uniform_groups(const Device& device, const std::string& options) {
    const auto has = [&](std::string_view option) { return options.find(option) != std::string::npos; };
    return !device.non_uniform_groups || has("-cl-uniform-work-group-size") ||
           !(has("-cl-std=CL2") || has("-cl-std=CL3"));
}

std::optional<std::string> broken_division_rule(const Extent& global, const Extent& local) {
    for (int axis = 0; axis < 3; ++axis)
        if (global[axis] % local[axis] != 0)
            return fmt::format("{} does not divide the global size {}{}", local[axis], global[axis],
                               global.dimensions > 1 ? fmt::format(" in {}", axis_names[axis]) : "");
    return std::nullopt;
}

std::optional<std::string> broken_memory_rule(const Device& device, const Signature& kernel, const Launch& launch) {
    if (device.address_bits < 64 && launch.global.items() >> device.address_bits != 0)
        return fmt::format("{} work-items overflow the device's {}-bit size_t; use a smaller problem",
                           launch.global.items(), device.address_bits);
    i64 total = 0;
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        const BoundArgument& argument = launch.arguments[i];
        if (!argument.has_memory()) continue;
        if (argument.image && !device.supports_images)
            return fmt::format("{} is an image, and the device has no images; choose another device", argument.name);
        const bool constant = kernel.arguments[i].in_constant_memory;
        const i64 limit = constant ? device.max_constant_buffer_bytes : device.max_buffer_bytes;
        if (argument.contents.bytes() > limit)
            return fmt::format("{} needs {}, but the device allows {} in one {}buffer; use a smaller problem",
                               argument.name, format_bytes(argument.contents.bytes()), format_bytes(limit),
                               constant ? "__constant " : "");
        total += argument.contents.bytes() * (argument.written ? 3 : 1);
    }
    if (total <= device.global_memory_bytes) return std::nullopt;
    return fmt::format(
        "the buffers need {}, with two spare copies of each output, but the device has {}; use a smaller problem",
        format_bytes(total), format_bytes(device.global_memory_bytes));
}

std::optional<std::string> broken_kernel_rule(const Device& device, const Signature& kernel, const KernelLimits& limits,
                                              const Launch& launch) {
    if (kernel.required_local && (!launch.local || launch.local->sizes != kernel.required_local->sizes))
        return fmt::format("the kernel declares reqd_work_group_size({}), and must be launched with exactly that",
                           replace_all(to_string(*kernel.required_local), "x", ", "));
    if (launch.local && launch.local->items() > largest_group(device, limits))
        return fmt::format("{} work-items exceed this kernel's limit of {} a work-group (CL_KERNEL_WORK_GROUP_SIZE)",
                           launch.local->items(), limits.max_work_group_size);
    return broken_local_memory_rule(device, local_memory_of(kernel, launch, limits.static_local_bytes));
}

LocalMemory local_memory_of(const Signature& kernel, const Launch& launch, std::optional<i64> reported_bytes) {
    LocalMemory memory{.arrays = kernel.local_arrays};
    for (const LocalArray& array : kernel.local_arrays)
        memory.static_bytes = checked_add(memory.static_bytes, array.bytes);
    // A driver that reports nothing at all for declared arrays has left them out of its count.
    if (reported_bytes > 0) {
        memory.static_bytes = std::min(memory.static_bytes, reported_bytes.value());
        memory.overhead_bytes = reported_bytes.value() - memory.static_bytes;
    }
    for (const BoundArgument& argument : launch.arguments) {
        if (argument.kind != ArgumentKind::local) continue;
        memory.arrays.push_back({argument.name, argument.contents.bytes(), argument.contents.layout.size});
        memory.argument_bytes = checked_add(memory.argument_bytes, argument.contents.bytes());
    }
    return memory;
}

std::optional<std::string> broken_local_memory_rule(const Device& device, const LocalMemory& memory) {
    if (memory.total() <= device.local_memory_bytes) return std::nullopt;
    return fmt::format("needs {} bytes of local memory ({} static, {} in arguments, {} overhead), but {} are available",
                       memory.total(), memory.static_bytes, memory.argument_bytes, memory.overhead_bytes,
                       device.local_memory_bytes);
}

i64 largest_group(const Device& device, const KernelLimits& limits) {
    return device.is_nvidia() ? device.max_work_group_size : limits.max_work_group_size;
}

Extent least_range_alike_to_pocl(const Launch& launch) {
    constexpr i64 least_large_grid = 65535;
    Extent range = launch.local.value();
    if (launch.global[0] >= least_large_grid) {
        range.sizes[0] = round_up(least_large_grid, range[0]);
    } else if (launch.global[1] >= least_large_grid) {
        range.sizes[1] = round_up(least_large_grid, range[1]);
    }
    return range;
}

}  // namespace wgx
