#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/extent.hpp"
#include "core/base/fields.hpp"

namespace wgx {

enum class DeviceType : std::uint8_t { gpu, accelerator, cpu };

constexpr auto enum_names(DeviceType /*tag*/) {
    return std::array{"gpu", "accelerator", "cpu"};
}

/// What a driver says of a device.
struct Device {
    int index = 0;
    std::string name;
    std::string vendor;
    std::string platform;
    std::string version;
    std::string language_version;
    std::string driver_version;
    DeviceType type = DeviceType::gpu;
    i64 compute_units = 1;
    i64 clock_mhz = 0;
    i64 max_work_group_size = 1;
    Extent max_work_item_sizes;
    bool non_uniform_groups = false;
    i64 local_memory_bytes = 0;
    bool dedicated_local_memory = false;
    i64 global_memory_bytes = 0;
    i64 max_buffer_bytes = 0;
    i64 max_constant_buffer_bytes = 0;
    i64 cache_line_bytes = 0;
    i64 cache_bytes = 0;
    i64 native_float_lanes = 1;
    i64 timer_resolution_ns = 1;
    int address_bits = 64;
    bool supports_images = false;
    std::vector<std::string> extensions;
    /// The vendor's own name, such as "sm_90" or "gfx1030", where an extension tells it.
    std::string architecture;
    /// The warp or wavefront width, where an extension tells it.
    std::optional<i64> warp_size;
    /// True of every GPU that is not known to have none.
    bool may_drive_display = false;
    /// What reaches its machine, or nothing for this one. It is a command, so no file may ever supply it.
    std::string launcher;

    WGX_FIELDS(index, name, vendor, platform, version, language_version, driver_version, type, compute_units, clock_mhz,
               max_work_group_size, max_work_item_sizes, non_uniform_groups, local_memory_bytes, dedicated_local_memory,
               global_memory_bytes, max_buffer_bytes, max_constant_buffer_bytes, cache_line_bytes, cache_bytes,
               native_float_lanes, timer_resolution_ns, address_bits, supports_images, extensions, architecture,
               warp_size, may_drive_display)
    bool has_extension(std::string_view extension) const;
    bool is_pocl() const { return platform == "Portable Computing Language"; }
    bool is_nvidia() const { return has_extension("cl_nv_device_attribute_query"); }
};

/// What a driver says of one kernel in one build.
struct KernelLimits {
    i64 max_work_group_size = 1;
    i64 preferred_multiple = 1;
    /// Static arrays and overhead, without `__local` arguments.
    i64 static_local_bytes = 0;
    i64 private_bytes = 0;
    /// From the compiler's log, where it has one.
    std::optional<i64> registers;
    std::optional<i64> spill_bytes;

    WGX_FIELDS(max_work_group_size, preferred_multiple, static_local_bytes, private_bytes, registers, spill_bytes)
};

/// Finds a device by its index or by part of its name, vendor, platform or type. Empty text prefers a GPU.
const Device& choose_device(const std::vector<Device>& devices, const std::string& wanted);

/// What to install when no device is found.
extern const char* const no_device_advice;

struct DeviceFact {
    std::string label;
    std::string value;
    std::string meaning;
};

/// The limits that bear on work-groups, in words.
std::vector<DeviceFact> describe(const Device& device);

}  // namespace wgx
