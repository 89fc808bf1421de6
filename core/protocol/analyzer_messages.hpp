#pragma once

#include "core/experiment/arguments/launch.hpp"
#include "core/experiment/arguments/uses.hpp"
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
    /// Other builds of the same source that will be asked about next, to compile side by side.
    std::vector<Program> upcoming;
    WGX_FIELDS(program, device, upcoming)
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
    bool finds_faults = true;
    bool counts_reuse = true;
    i64 steps_per_group = trace_steps_per_group;

    WGX_FIELDS(launch, device, architecture, groups, record, finds_faults, counts_reuse, steps_per_group)
};

struct FindUses {
    using Reply = KernelUses;
    Program program;
    std::optional<Device> device;
    std::string kernel;
    WGX_FIELDS(program, device, kernel)
};

struct ScreenedLaunch {
    Launch launch;
    /// Work-items beyond this are padding.
    Extent problem;
    /// Roughly what may be spent on it.
    i64 steps = 0;
    /// Its other work-items are known from another launch.
    bool padding_only = false;
    /// Also looks for the group that reaches furthest into each buffer.
    bool finds_edge = false;
    WGX_FIELDS(launch, problem, steps, padding_only, finds_edge)
};

struct Screened {
    /// In groups with no padding, and in groups with some.
    std::vector<Finding> findings;
    std::vector<Finding> padding_findings;
    /// Whether every group that was started ran to its end.
    bool finished = true;
    i64 groups = 0;
    i64 groups_that_write = 0;
    i64 steps_per_item = 0;
    /// For each argument, the end of the furthest access.
    std::vector<i64> reached_bytes;
    WGX_FIELDS(findings, padding_findings, finished, groups, groups_that_write, steps_per_item, reached_bytes)
};

struct ScreenedLaunches {
    std::vector<Screened> launches;
    WGX_FIELDS(launches)
};

/// Runs sample groups of each launch, on as many threads as there are cores.
struct Screen {
    using Reply = ScreenedLaunches;
    std::vector<ScreenedLaunch> launches;
    std::optional<Device> device;
    WGX_FIELDS(launches, device)
};

/// Whether a finding of the analyzer's means that the launch's result cannot be trusted.
inline bool is_fault(const Finding& finding) {
    return finding.kind == "out-of-bounds" || finding.kind == "race" || finding.kind == "uninitialised" ||
           finding.kind == "divergent-barrier";
}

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
