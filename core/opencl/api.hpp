#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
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
    Queue(Device described, const cl::Device& opened);

    Device description;
    cl::Device device;
    cl::Context context;
    cl::CommandQueue commands;

    bool is_cpu() const { return description.type == DeviceType::cpu; }

    /// Host memory for data on its way to the device. It is used again, as touching new pages takes longer than filling
    /// them.
    std::span<std::byte> staging(i64 bytes);

private:
    std::unique_ptr<std::byte[]> staging_;  // NOLINT(*-avoid-c-arrays): a vector would be zeroed first
    i64 staging_bytes_ = 0;
};

}  // namespace wgx
