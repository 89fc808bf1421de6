#pragma once

#include "core/experiment/launch.hpp"
#include "core/memory/trace.hpp"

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

/// A step is one instruction for one work-item. A trace stops at either budget, with what it has.
inline constexpr i64 trace_steps_per_group = 500'000'000;
inline constexpr i64 trace_steps = 20'000'000'000;

struct TraceLaunch {
    using Reply = Trace;
    Launch launch;
    std::optional<Device> device;
    Architecture architecture;
    /// Empty for all of them.
    std::vector<i64> groups;
    bool record = false;
    WGX_FIELDS(launch, device, architecture, groups, record)
};

struct Executed {
    std::map<std::string, std::string> outputs;
    WGX_FIELDS(outputs)
};

/// Interprets a whole small launch, so that the interpreter can be tested against a device.
/// Lock-step running hides races, so its output is never taken as a kernel's right one.
struct Execute {
    using Reply = Executed;
    Launch launch;
    bool optimised = false;
    WGX_FIELDS(launch, optimised)
};

}  // namespace wgx
