// Preloaded, this gives the driver the timer faults that users have reported. BAD_TIMER chooses one.
#include <chrono>
#include <cstdlib>
#include <string_view>
#include <thread>

#define CL_TARGET_OPENCL_VERSION 120
#include <dlfcn.h>

#include <CL/cl.h>

namespace {

constexpr std::chrono::nanoseconds stall = std::chrono::milliseconds(400);
cl_event stalled = nullptr;

}  // namespace

/// With "stall", the first launch in groups of 16 seems to have waited for a core.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset,
                                         const size_t* global, const size_t* local, cl_uint waits,
                                         const cl_event* awaited, cl_event* event) {
    static const auto real = reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(dlsym(RTLD_NEXT, __func__));
    static const std::string_view fault = std::getenv("BAD_TIMER");
    const cl_int status = real(queue, kernel, axes, offset, global, local, waits, awaited, event);
    if (fault == "stall" && stalled == nullptr && event != nullptr && local != nullptr && local[0] == 16) {
        stalled = *event;
        // Otherwise a later event could take its address.
        reinterpret_cast<decltype(&clRetainEvent)>(dlsym(RTLD_NEXT, "clRetainEvent"))(stalled);
        // The stall adds to the launch by the host's clock too.
        reinterpret_cast<decltype(&clWaitForEvents)>(dlsym(RTLD_NEXT, "clWaitForEvents"))(1, event);
        std::this_thread::sleep_for(stall);
    }
    return status;
}

/// With "slow_copy", the first copy takes as long as one of many gigabytes.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                      size_t to_offset, size_t size, cl_uint waits, const cl_event* awaited,
                                      cl_event* event) {
    static const auto real = reinterpret_cast<decltype(&clEnqueueCopyBuffer)>(dlsym(RTLD_NEXT, __func__));
    static const std::string_view fault = std::getenv("BAD_TIMER");
    static int copies = 0;
    if (fault == "slow_copy" && ++copies == 1) std::this_thread::sleep_for(std::chrono::seconds(3));
    return real(queue, from, to, from_offset, to_offset, size, waits, awaited, event);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void* value,
                                          size_t* used) {
    static const auto real = reinterpret_cast<decltype(&clGetEventProfilingInfo)>(dlsym(RTLD_NEXT, __func__));
    static const std::string_view fault = std::getenv("BAD_TIMER");
    static int ends = 0;
    const cl_int status = real(event, name, size, value, used);
    auto& time = *static_cast<cl_ulong*>(value);
    if (name == CL_PROFILING_COMMAND_END && event == stalled) time += stall.count();
    if (fault == "slow") time /= 42;
    if (name == CL_PROFILING_COMMAND_END && (fault == "backwards" || (fault == "once" && ++ends == 2))) time = 1;
    return status;
}
