// Preloaded, this gives the driver the timer faults that users have reported. BAD_TIMER chooses one.
#include <cstdlib>
#include <string_view>

#define CL_TARGET_OPENCL_VERSION 120
#include <dlfcn.h>

#include <CL/cl.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void* value,
                                          size_t* used) {
    static const auto real = reinterpret_cast<decltype(&clGetEventProfilingInfo)>(dlsym(RTLD_NEXT, __func__));
    static const std::string_view fault = std::getenv("BAD_TIMER");
    static int ends = 0;
    const cl_int status = real(event, name, size, value, used);
    auto& time = *static_cast<cl_ulong*>(value);
    if (fault == "slow") time /= 42;
    if (name == CL_PROFILING_COMMAND_END && (fault == "backwards" || (fault == "once" && ++ends == 2))) time = 1;
    return status;
}
