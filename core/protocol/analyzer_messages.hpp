#pragma once

#include "core/device/device.hpp"
#include "core/experiment/launch.hpp"

namespace wgx {

struct Inspected {
    bool succeeded = false;
    std::string log;
    std::vector<Signature> kernels;
    WGX_FIELDS(succeeded, log, kernels)
};

/// Compiles a program as `device` would see it, and reads its kernels' signatures.
struct Inspect {
    using Reply = Inspected;
    Program program;
    std::optional<Device> device;
    WGX_FIELDS(program, device)
};

}  // namespace wgx
