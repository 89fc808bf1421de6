#pragma once

#include "core/opencl/api.hpp"

namespace wgx {

/// Every device of every platform. A platform whose driver fails is left out.
struct FoundDevices {
    std::vector<cl::Device> handles;
    std::vector<Device> descriptions;
};

FoundDevices find_devices();

}  // namespace wgx
