// Preloaded, this makes every device say that it is a GPU, so that a CPU can test what is done only for one.
// If CALL_LOG names a file, that gets each launched kernel's name, and a line break at each wait for a launch.
#include <array>
#include <cstdlib>
#include <fstream>

#define CL_TARGET_OPENCL_VERSION 120
#include <dlfcn.h>

#include <CL/cl.h>

namespace {

void log_call(const char* text, char separator) {
    if (const char* const path = std::getenv("CALL_LOG")) std::ofstream(path, std::ios::app) << text << separator;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* used) {
    static const auto real = reinterpret_cast<decltype(&clGetDeviceInfo)>(dlsym(RTLD_NEXT, __func__));
    const cl_int status = real(device, name, size, value, used);
    if (name == CL_DEVICE_TYPE && value != nullptr) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    return status;
}

extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                                         const cl_event* earlier, cl_event* event) {
    static const auto real = reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(dlsym(RTLD_NEXT, __func__));
    std::array<char, 256> name{};
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
    log_call(name.data(), ' ');
    return real(queue, kernel, dimensions, offset, global, local, count, earlier, event);
}

/// Fails where NVIDIA's is not to be trusted.
extern "C" cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t pattern_size,
                                      size_t offset, size_t size, cl_uint count, const cl_event* earlier,
                                      cl_event* event) {
    static const auto real = reinterpret_cast<decltype(&clEnqueueFillBuffer)>(dlsym(RTLD_NEXT, __func__));
    if (offset + size >= size_t{2} << 30) return CL_OUT_OF_RESOURCES;
    return real(queue, buffer, pattern, pattern_size, offset, size, count, earlier, event);
}

extern "C" cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    static const auto real = reinterpret_cast<decltype(&clWaitForEvents)>(dlsym(RTLD_NEXT, __func__));
    log_call("", '\n');
    return real(count, events);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
