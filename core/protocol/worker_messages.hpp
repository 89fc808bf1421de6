#pragma once

#include <map>

#include "core/device/device.hpp"
#include "core/experiment/arguments/launch.hpp"
#include "core/experiment/outputs/comparison.hpp"
#include "core/experiment/outputs/fingerprint.hpp"
#include "core/statistics/clock_check.hpp"

namespace wgx {

// Each request names its Reply, and carries all that it needs, so that a new worker can take over from a dead one.

struct DeviceList {
    std::vector<Device> devices;
    WGX_FIELDS(devices)
};

struct ListDevices {
    using Reply = DeviceList;
    WGX_FIELDS()
};

/// Is answered before the context is ready, so that the front end can work meanwhile.
struct OpenDevice {
    using Reply = Device;
    std::string wanted;
    WGX_FIELDS(wanted)
};

struct Built {
    bool succeeded = false;
    std::string log;
    std::map<std::string, KernelLimits> limits;
    /// As far as the driver knows them: it gives no layout for a struct or a typedef.
    std::vector<Signature> kernels;
    WGX_FIELDS(succeeded, log, limits, kernels)
};

struct Build {
    using Reply = Built;
    Program program;
    WGX_FIELDS(program)
};

struct Prepared {
    WGX_FIELDS()
};

/// Has either helper build programs that will be needed, side by side. It holds the source itself, so that
/// the front end need not listen meanwhile; unless that has been sent before.
struct Prepare {
    using Reply = Prepared;
    std::string source;
    std::vector<Program> programs;
    double seconds = 0;

    WGX_FIELDS(source, programs, seconds)
};

/// Does now, in several processes, the compiling that PoCL would do at the first of each of these launches.
struct Specialise {
    using Reply = Prepared;
    std::vector<Launch> launches;
    /// If so, a few groups may go through all of the data.
    bool uses_range = true;
    double seconds = 0;

    WGX_FIELDS(launches, uses_range, seconds)
};

struct TimingMode {
    bool by_host_clock = false;
    bool cold_cache = false;

    WGX_FIELDS(by_host_clock, cold_cache)
};

struct Timed {
    /// For each launch of the request.
    std::vector<std::vector<double>> times_ns;
    ClockReading clock;
    /// The driver compiled before a launch could start.
    bool compiled = false;
    /// Of a checked launch on a CPU: the time that its threads ran, for each core that it could use.
    std::optional<double> running_ns;

    WGX_FIELDS(times_ns, clock, compiled, running_ns)
};

/// Without guard zones, the buffers lie as a program's own would, where there is room for them.
enum class Guards : std::uint8_t { with, without };

constexpr auto enum_names(Guards /*tag*/) {
    return std::array{"with", "without"};
}

/// Queues each launch so many times, on restored buffers.
struct Time {
    using Reply = Timed;
    std::vector<Launch> launches;
    std::vector<int> counts;
    TimingMode mode;
    Guards guards = Guards::with;

    WGX_FIELDS(launches, counts, mode, guards)
};

struct OutputRule {
    std::string buffer;
    /// Each of these is tried, and reported on its own.
    std::vector<Comparison> comparisons;
    /// Stands in for the reference launch's copy.
    std::optional<Contents> expected;
    WGX_FIELDS(buffer, comparisons, expected)
};

struct Difference {
    std::string buffer;
    Comparison comparison = Comparison::elements;
    std::string text;
    WGX_FIELDS(buffer, comparison, text)
};

struct Checked {
    Timed timed;
    std::vector<Difference> differences;
    /// Describes a write just outside a buffer, if there was one.
    std::string stray_write;
    std::string printed;
    /// These two are found for a reference launch only.
    bool changed_nothing = false;
    std::vector<std::string> only_nan;
    std::map<std::string, Fingerprint> fingerprints;
    /// Nothing was launched, as the worker that kept the reference's outputs has gone.
    bool lacks_reference = false;
    WGX_FIELDS(timed, differences, stray_write, printed, changed_nothing, only_nan, fingerprints, lacks_reference)

    double time_ns() const { return timed.times_ns.at(0).at(0); }
};

/// Launches once, and either keeps the outputs as the reference or compares them with it.
struct Check {
    using Reply = Checked;
    Launch launch;
    std::vector<OutputRule> rules;
    std::optional<double> tolerance;
    bool keep_as_reference = false;
    bool takes_fingerprints = false;
    TimingMode mode;
    WGX_FIELDS(launch, rules, tolerance, keep_as_reference, takes_fingerprints, mode)
};

struct CopyRate {
    /// Counting the bytes read and those written.
    double gigabytes_a_second = 0;

    WGX_FIELDS(gigabytes_a_second)
};

/// Times a copy that reads and writes this many bytes in all, so that the caches help it as much as they do a kernel.
struct TimeCopy {
    using Reply = CopyRate;
    i64 bytes = 0;
    TimingMode mode;

    WGX_FIELDS(bytes, mode)
};

struct BufferBytes {
    std::string bytes;
    WGX_FIELDS(bytes)
};

/// Launches once, and gives what one buffer then holds.
struct ReadBack {
    using Reply = BufferBytes;
    Launch launch;
    std::string buffer;
    WGX_FIELDS(launch, buffer)
};

struct DriverChoice {
    std::optional<Extent> local;
    WGX_FIELDS(local)
};

/// OpenCL cannot be asked which size it chose, so a probe kernel with the same limit is launched to see.
struct FindDriverChoice {
    using Reply = DriverChoice;
    Extent global;
    i64 max_work_group_size = 0;
    WGX_FIELDS(global, max_work_group_size)
};

}  // namespace wgx
