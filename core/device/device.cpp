#include "core/device/device.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace wgx {

const char* const no_device_advice =
    "No OpenCL device was found. Install a driver. On Debian or Ubuntu, pocl-opencl-icd runs on any CPU; for a GPU, "
    "install nvidia-opencl-icd (NVIDIA), mesa-opencl-icd or ROCm (AMD), or intel-opencl-icd (Intel).";

bool Device::has_extension(std::string_view extension) const {
    return std::ranges::find(extensions, extension) != extensions.end();
}

const Device& choose_device(const std::vector<Device>& devices, const std::string& wanted) {
    if (devices.empty()) throw Error(no_device_advice);
    if (wanted.empty()) return *std::ranges::min_element(devices, {}, &Device::type);
    // "4090" names a card, so only a short number is an index.
    const auto index = wanted.size() <= 2 ? parse_number<int>(wanted) : std::nullopt;
    std::vector<std::string> choices;
    for (const Device& device : devices) {
        const std::string text = lower_case(join({device.name, device.vendor, device.platform, device.version}, " "));
        if (index ? *index == device.index
                  : lower_case(wanted) == name_of(device.type) || text.find(lower_case(wanted)) != std::string::npos)
            return device;
        choices.push_back(fmt::format("{} ({})", device.index, device.name));
    }
    throw InputError("no device matches '{}'; choose from {}", wanted, prose_list(choices));
}

std::vector<DeviceFact> describe(const Device& device) {
    std::vector<DeviceFact> facts{
        {"Platform", device.platform, "The OpenCL implementation that drives the device."},
        {"Version", fmt::format("{}, driver {}", device.version, device.driver_version), "What the driver implements."},
        {"Compute units", fmt::format("{} at {} MHz", device.compute_units, device.clock_mhz),
         "Each work-group runs on one compute unit, so fewer groups than this leave some idle."},
        {"Largest work-group", counted(device.max_work_group_size, "work-item"),
         "The product of the local sizes cannot exceed this. A kernel's own limit may be lower."},
        {"Largest local size", to_string(device.max_work_item_sizes), "The limit along each dimension."},
        {"Uneven work-groups", device.non_uniform_groups ? "with -cl-std=CL2.0 or later" : "no",
         "Without them, the local size must divide the global size."},
        {"Local memory",
         format_bytes(device.local_memory_bytes) +
             (device.dedicated_local_memory ? " a group" : " a group, in global memory"),
         "Static __local arrays and __local arguments must fit in this together."},
        {"Global memory",
         fmt::format("{}, at most {} a buffer", format_bytes(device.global_memory_bytes),
                     format_bytes(device.max_buffer_bytes)),
         "A sweep keeps three copies of each buffer that the kernel writes."},
        {"Constant memory", format_bytes(device.max_constant_buffer_bytes), "The largest __constant argument."},
        {"Timer resolution", fmt::format("{} ns", device.timer_resolution_ns),
         "Times closer than this cannot be told apart."}};
    if (device.warp_size)
        facts.insert(facts.begin() + 3,
                     {"Warp size", counted(*device.warp_size, "work-item"),
                      "Work-items run in lock-step bundles of this many. Other sizes are legal but leave lanes idle."});
    if (!device.architecture.empty())
        facts.insert(facts.begin() + 2, {"Architecture", device.architecture, "The vendor's name for this design."});
    return facts;
}

}  // namespace wgx
