#include "core/opencl/api.hpp"

#include <algorithm>
#include <future>

#include "embedded/support_cl.hpp"
#include "embedded/support_ptx.hpp"

namespace wgx {
namespace {

cl::Program build_support(const Queue& queue) {
    // NVIDIA's compiler is slow to start, and PTX needs only its assembler.
    if (queue.description.is_nvidia()) try {
            const cl::Program::Binaries ptx{{embedded::support_ptx.begin(), embedded::support_ptx.end()}};
            cl::Program program(queue.context, {queue.device}, ptx);
            program.build();
            return program;
        } catch (const cl::Error&) {
            // The GPU or its driver is older than this PTX.
        }
    cl::Program program(queue.context, std::string(embedded::support_cl));
    if (clBuildProgram(program(), 1, &queue.device(), "", nullptr, nullptr) != CL_SUCCESS)
        throw Error("the driver cannot build a trivial kernel: " +
                    program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(queue.device));
    return program;
}

}  // namespace

std::string error_text(const cl::Error& error) {
#define WGX_NAMED(code) \
    { code, #code }
    static const std::map<cl_int, const char*> names{WGX_NAMED(CL_DEVICE_NOT_AVAILABLE),
                                                     WGX_NAMED(CL_COMPILER_NOT_AVAILABLE),
                                                     WGX_NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                                     WGX_NAMED(CL_OUT_OF_RESOURCES),
                                                     WGX_NAMED(CL_OUT_OF_HOST_MEMORY),
                                                     WGX_NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
                                                     WGX_NAMED(CL_BUILD_PROGRAM_FAILURE),
                                                     WGX_NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                                                     WGX_NAMED(CL_INVALID_VALUE),
                                                     WGX_NAMED(CL_INVALID_COMMAND_QUEUE),
                                                     WGX_NAMED(CL_INVALID_MEM_OBJECT),
                                                     WGX_NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
                                                     WGX_NAMED(CL_INVALID_IMAGE_SIZE),
                                                     WGX_NAMED(CL_INVALID_BUILD_OPTIONS),
                                                     WGX_NAMED(CL_INVALID_KERNEL_NAME),
                                                     WGX_NAMED(CL_INVALID_ARG_VALUE),
                                                     WGX_NAMED(CL_INVALID_ARG_SIZE),
                                                     WGX_NAMED(CL_INVALID_KERNEL_ARGS),
                                                     WGX_NAMED(CL_INVALID_WORK_GROUP_SIZE),
                                                     WGX_NAMED(CL_INVALID_WORK_ITEM_SIZE),
                                                     WGX_NAMED(CL_INVALID_OPERATION),
                                                     WGX_NAMED(CL_INVALID_BUFFER_SIZE),
                                                     WGX_NAMED(CL_INVALID_GLOBAL_WORK_SIZE)};
#undef WGX_NAMED
    const auto name = names.find(error.err());
    return fmt::format("{} failed with {} ({})", error.what(), name == names.end() ? "an error" : name->second,
                       error.err());
}

cl::NDRange to_range(const Extent& extent) {
    const auto size = [&](int axis) { return static_cast<std::size_t>(extent[axis]); };
    if (extent.dimensions == 1) return {size(0)};
    if (extent.dimensions == 2) return {size(0), size(1)};
    return {size(0), size(1), size(2)};
}

Queue::Queue(Device described, cl::Device opened) : description(std::move(described)), device(std::move(opened)) {
    // A GPU's context is slow to open, which leaves time to touch as much as a usual output needs.
    const auto touching = std::async(std::launch::async, [this] {
        if (!is_cpu()) std::ranges::fill(staging(16 << 20), std::byte{});
    });
    context = cl::Context(device);
    commands = cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE);
}

cl::Kernel& Queue::support_kernel(const std::string& name) {
    if (support_kernels_.empty()) {
        std::vector<cl::Kernel> kernels;
        build_support(*this).createKernels(&kernels);
        for (const cl::Kernel& kernel : kernels) support_kernels_[kernel.getInfo<CL_KERNEL_FUNCTION_NAME>()] = kernel;
    }
    return support_kernels_.at(name);
}

cl::Event Queue::launch_probe(const cl::NDRange& global, const cl::NDRange& local) {
    cl::Kernel& probe = support_kernel("record_local_size");
    if (probed_() == nullptr) probed_ = cl::Buffer(context, CL_MEM_WRITE_ONLY, 3 * sizeof(cl_uint));
    probe.setArg(0, probed_);
    cl::Event event;
    commands.enqueueNDRangeKernel(probe, cl::NullRange, global, local, nullptr, &event);
    return event;
}

std::optional<Extent> Queue::chosen_local_size(const Extent& global, i64 max_work_group_size) {
    if (std::cmp_not_equal(support_kernel("record_local_size").getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device),
                           max_work_group_size))
        return std::nullopt;
    launch_probe(to_range(global), cl::NullRange);
    std::array<cl_uint, 3> sizes{};
    commands.enqueueReadBuffer(probed_, CL_TRUE, 0, sizeof sizes, sizes.data());
    return Extent::of({sizes.begin(), sizes.begin() + global.dimensions});
}

std::span<std::byte> Queue::staging(i64 bytes) {
    if (bytes > staging_bytes_) {
        staging_ = std::make_unique_for_overwrite<std::byte[]>(bytes);  // NOLINT(*-avoid-c-arrays)
        staging_bytes_ = bytes;
    }
    return {staging_.get(), static_cast<std::size_t>(bytes)};
}

}  // namespace wgx
