#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <map>
#include <memory>
#include <span>
#include <string>

#include <CL/opencl.hpp>

#include "core/device/device.hpp"

namespace wgx {

/// "clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES (-5)".
std::string error_text(const cl::Error& error);

cl::NDRange to_range(const Extent& extent);

/// An open device.
struct Queue {
    Queue(Device described, cl::Device opened);

    Device description;
    cl::Device device;
    cl::Context context;
    cl::CommandQueue commands;

    bool is_cpu() const { return description.type == DeviceType::cpu; }

    /// Queues one of the product's own kernels, in `support.cl`, with at least so many work-items.
    template <class... Arguments>
    void launch_support(const std::string& name, i64 items, const Arguments&... arguments) {
        cl::Kernel& kernel = support_kernel(name);
        cl_uint index = 0;
        (kernel.setArg(index++, arguments), ...);
        commands.enqueueNDRangeKernel(kernel, cl::NullRange, round_up(items, 1024));
    }

    /// Queues a kernel that does nothing but note its local size.
    cl::Event launch_probe(const cl::NDRange& global, const cl::NDRange& local);
    /// The local size that the driver gives a kernel of this limit. Nothing if the probe's limit is another.
    std::optional<Extent> chosen_local_size(const Extent& global, i64 max_work_group_size);

    /// Host memory for data on its way to or from the device. It is used again, as touching new pages takes longer than
    /// filling them.
    std::span<std::byte> staging(i64 bytes);

private:
    cl::Kernel& support_kernel(const std::string& name);

    cl::Buffer probed_;
    std::map<std::string, cl::Kernel> support_kernels_;
    std::unique_ptr<std::byte[]> staging_;  // NOLINT(*-avoid-c-arrays): a vector would be zeroed first
    i64 staging_bytes_ = 0;
};

}  // namespace wgx
