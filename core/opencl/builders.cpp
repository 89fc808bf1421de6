#include "core/opencl/builders.hpp"

#include <cmath>

#include "core/base/clock.hpp"
#include "core/base/parallel.hpp"
#include "core/device/launch_rules.hpp"
#include "core/protocol/helper_process.hpp"

namespace wgx {
namespace {

bool is_set_to(const char* variable, std::string_view value) {
    const char* const text = std::getenv(variable);
    return text != nullptr && text == value;
}

bool has_shared_cache(const Device& device) {
    return (device.is_nvidia() && !is_set_to("CUDA_CACHE_DISABLE", "1")) ||
           (device.is_pocl() && !is_set_to("POCL_KERNEL_CACHE", "0"));
}

/// Calls `work` `count` times, side by side, each time with a worker of its own.
void with_builders(const Device& device, const std::string& source, const Deadline& deadline, std::size_t count,
                   const std::function<void(Helper&)>& work) {
    BlobStore blobs;
    blobs.add(source);
    parallel_for(count, [&](std::size_t /*index*/) {
        HelperProcess builder("worker", {"/proc/self/exe"});
        builder.begin_job(blobs, {});
        builder.set_opening_request(OpenDevice{std::to_string(device.index)});
        builder.while_waiting = [&] {
            if (deadline.has_passed()) throw Error("out of time");
        };
        try {
            if (!deadline.has_passed()) work(builder);
        } catch (const Error&) {
            return;
        }
    });
}

Launch rehearsal_of(Launch launch) {
    launch.global = least_range_alike_to_pocl(launch);
    for (BoundArgument& argument : launch.arguments) {
        argument.contents = {argument.contents.layout, argument.contents.count};
        argument.written = false;
        argument.is_blank = true;
    }
    return launch;
}

}  // namespace

bool is_worth_sharing(const Device& device, double build_seconds) {
    // PoCL preprocesses the source even for a cached build.
    return has_shared_cache(device) && core_count() > 1 && build_seconds > (device.is_pocl() ? 0.1 : 0.02);
}

void build_elsewhere(const Device& device, const Prepare& request, double seconds_a_build,
                     std::atomic<std::size_t>& next) {
    // The driver opens one context at a time, and each takes some of the device's memory.
    constexpr double seconds_a_context = 0.06;
    constexpr i64 bytes_a_builder = i64{2} << 30;
    // A builder is ready only after this process has done a few builds.
    const double builds_a_start = device.is_pocl() ? 4 : 2;
    const auto count = static_cast<double>(request.programs.size() - std::min(request.programs.size(), next.load()));
    const double builders =
        std::min({std::sqrt(count * seconds_a_build / seconds_a_context), count - builds_a_start,
                  ratio(device.global_memory_bytes, bytes_a_builder), static_cast<double>(core_count() - 1)});
    with_builders(device, request.source, Deadline(request.seconds), static_cast<std::size_t>(std::max(0.0, builders)),
                  [&](Helper& builder) {
                      // No program is taken until the builder is ready for it, and none waits for a late one.
                      const auto keep_time = std::exchange(builder.while_waiting, [&] {
                          if (next >= request.programs.size()) throw Error("not needed");
                      });
                      builder.ask(ListDevices{});
                      builder.while_waiting = keep_time;
                      for (std::size_t i = next++; i < request.programs.size(); i = next++)
                          builder.ask(Build{request.programs[i]});
                  });
}

void specialise_elsewhere(const Device& device, const std::string& source, const Specialise& request) {
    // Starting a process costs about as much as a size.
    constexpr std::size_t sizes_a_builder = 2;
    // The compiling is done by the time that a launch starts, and zeros may keep a kernel from ending.
    constexpr double launch_seconds = 0.25;
    constexpr i64 most_written_bytes = 256 << 20;
    i64 written_bytes = 1;
    for (const BoundArgument& argument : request.launches.at(0).arguments)
        if (argument.written && request.uses_range) written_bytes += argument.contents.bytes();
    const std::size_t builders = std::min({core_count(), request.launches.size() / sizes_a_builder,
                                           static_cast<std::size_t>(most_written_bytes / written_bytes)});
    if (!has_shared_cache(device) || builders < 2) return;
    std::atomic<std::size_t> next = 0;
    with_builders(device, source, Deadline(request.seconds), builders, [&](Helper& builder) {
        for (std::size_t i = next++; i < request.launches.size(); i = next++)
            builder.ask(Time{{rehearsal_of(request.launches[i])}, {1}}, launch_seconds);
    });
}

}  // namespace wgx
