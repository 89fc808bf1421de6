// Preloaded, this makes every device say that it is a GPU, so that a CPU can test what is done only for one.
#define CL_TARGET_OPENCL_VERSION 120
#include <dlfcn.h>

#include <CL/cl.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* used) {
    static const auto real = reinterpret_cast<decltype(&clGetDeviceInfo)>(dlsym(RTLD_NEXT, __func__));
    const cl_int status = real(device, name, size, value, used);
    if (name == CL_DEVICE_TYPE && value != nullptr) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    return status;
}
