#include "core/opencl/platforms.hpp"

#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr cl_device_info non_uniform_work_group_support = 0x1065;

/// Zero if the device does not know the query.
template <class T>
i64 query(const cl::Device& device, cl_device_info name) {
    T value{};
    clGetDeviceInfo(device(), name, sizeof value, &value, nullptr);
    return static_cast<i64>(value);
}

void add_vendor_details(const cl::Device& handle, Device& device) {
    device.may_drive_display = device.type == DeviceType::gpu;
    if (device.is_nvidia()) {
        // A display is what brings a limit on a kernel's time.
        device.may_drive_display = query<cl_bool>(handle, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV) != 0;
        device.architecture = fmt::format("sm_{}{}", query<cl_uint>(handle, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
                                          query<cl_uint>(handle, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
        device.warp_size = query<cl_uint>(handle, CL_DEVICE_WARP_SIZE_NV);
    }
    if (device.type == DeviceType::gpu && device.has_extension("cl_amd_device_attribute_query"))
        device.warp_size = query<cl_uint>(handle, CL_DEVICE_WAVEFRONT_WIDTH_AMD);
    if (device.type == DeviceType::gpu && device.has_extension("cl_intel_device_attribute_query")) {
        // The version's top ten bits are the generation, and the next eight the design.
        const i64 version = query<cl_uint>(handle, CL_DEVICE_IP_VERSION_INTEL);
        const i64 design = (version >> 14) & 0xff;
        if (version >> 22 == 12) device.architecture = design < 50 ? "xe-lp" : (design / 10 == 6 ? "xe-hpc" : "xe-hpg");
    }
    // ROCm names a device "gfx90a:xnack-", and Mesa puts the same name in brackets after the product's.
    if (const auto start = device.name.find("gfx"); start != std::string::npos)
        device.architecture = device.name.substr(start, device.name.find_first_of(":,) ", start) - start);
}

Device describe_device(const cl::Platform& platform, const cl::Device& handle) {
    const auto type = handle.getInfo<CL_DEVICE_TYPE>();
    const auto item_sizes = handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    Device device{.name = trim(handle.getInfo<CL_DEVICE_NAME>()),
                  .vendor = trim(handle.getInfo<CL_DEVICE_VENDOR>()),
                  .platform = trim(platform.getInfo<CL_PLATFORM_NAME>()),
                  .version = trim(handle.getInfo<CL_DEVICE_VERSION>()),
                  .language_version = trim(handle.getInfo<CL_DEVICE_OPENCL_C_VERSION>()),
                  .driver_version = trim(handle.getInfo<CL_DRIVER_VERSION>()),
                  .type = (type & CL_DEVICE_TYPE_GPU) != 0 ? DeviceType::gpu : DeviceType::accelerator,
                  .compute_units = query<cl_uint>(handle, CL_DEVICE_MAX_COMPUTE_UNITS),
                  .clock_mhz = query<cl_uint>(handle, CL_DEVICE_MAX_CLOCK_FREQUENCY),
                  .max_work_group_size = query<std::size_t>(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                  .max_work_item_sizes = {.dimensions = 3},
                  .local_memory_bytes = query<cl_ulong>(handle, CL_DEVICE_LOCAL_MEM_SIZE),
                  .dedicated_local_memory = query<cl_uint>(handle, CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL,
                  .global_memory_bytes = query<cl_ulong>(handle, CL_DEVICE_GLOBAL_MEM_SIZE),
                  .max_buffer_bytes = query<cl_ulong>(handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                  .max_constant_buffer_bytes = query<cl_ulong>(handle, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                  .cache_line_bytes = query<cl_uint>(handle, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE),
                  .cache_bytes = query<cl_ulong>(handle, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
                  .native_float_lanes = query<cl_uint>(handle, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
                  .timer_resolution_ns = query<std::size_t>(handle, CL_DEVICE_PROFILING_TIMER_RESOLUTION),
                  .address_bits = static_cast<int>(query<cl_uint>(handle, CL_DEVICE_ADDRESS_BITS)),
                  .supports_images = query<cl_bool>(handle, CL_DEVICE_IMAGE_SUPPORT) != 0,
                  .extensions = split_words(handle.getInfo<CL_DEVICE_EXTENSIONS>())};
    if ((type & CL_DEVICE_TYPE_CPU) != 0) device.type = DeviceType::cpu;
    for (std::size_t axis = 0; axis < std::min<std::size_t>(3, item_sizes.size()); ++axis)
        device.max_work_item_sizes.sizes[axis] = static_cast<i64>(std::min<std::size_t>(item_sizes[axis], 1U << 20U));
    device.non_uniform_groups =
        device.version.starts_with("OpenCL 2") || query<cl_bool>(handle, non_uniform_work_group_support) != 0;
    add_vendor_details(handle, device);
    return device;
}

}  // namespace

FoundDevices find_devices() {
    FoundDevices found;
    std::vector<cl::Platform> platforms;
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error&) {
        return found;
    }
    for (const cl::Platform& platform : platforms) {
        try {
            std::vector<cl::Device> handles;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
            for (const cl::Device& handle : handles) {
                found.descriptions.push_back(describe_device(platform, handle));
                found.descriptions.back().index = static_cast<int>(found.handles.size());
                found.handles.push_back(handle);
            }
        } catch (const cl::Error&) {
            continue;
        }
    }
    return found;
}

}  // namespace wgx
