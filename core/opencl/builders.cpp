#include "core/opencl/builders.hpp"

#include <cmath>

#include "core/base/clock.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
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
                   const std::function<void(std::size_t, Helper&)>& work) {
    BlobStore blobs;
    blobs.add(source);
    parallel_for(count, [&](std::size_t index) {
        HelperProcess builder("worker", {"/proc/self/exe"});
        builder.begin_job(blobs, {});
        builder.set_opening_request(OpenDevice{std::to_string(device.index)});
        builder.while_waiting = [&] {
            if (deadline.has_passed()) throw Error("out of time");
        };
        try {
            if (!deadline.has_passed()) work(index, builder);
        } catch (const Error&) {
            return;
        }
    });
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
                  [&](std::size_t /*index*/, Helper& builder) {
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

void specialise_elsewhere(const Device& device, const std::string& source, const Specialise& request, i64 kernels) {
    std::map<Program, std::vector<std::string>> wanted;
    for (const Launch& launch : request.launches) wanted[launch.program].push_back(pocl_specialisation(launch));

    // PoCL reads the list once, so each job takes a new process. That costs about as much as two sizes.
    constexpr std::size_t sizes_a_start = 2;
    std::vector<SpecialiseHere> jobs;
    for (const auto& [program, names] : wanted) {
        const std::size_t first = jobs.size();
        const std::size_t shares = std::clamp<std::size_t>(names.size() / sizes_a_start, 1, core_count());
        jobs.resize(first + shares, {program});
        for (std::size_t i = 0; i < names.size(); ++i) jobs[first + i % shares].names.push_back(names[i]);
    }
    const i64 alone = std::ssize(request.launches) * request.alike_kernels;
    const auto shared = static_cast<i64>(kernels * (request.launches.size() + sizes_a_start * jobs.size()));
    if (!has_shared_cache(device) || shared >= alone * static_cast<i64>(std::min(core_count(), jobs.size()))) return;
    with_builders(device, source, Deadline(request.seconds), jobs.size(),
                  [&](std::size_t index, Helper& builder) { builder.ask(jobs[index]); });
}

}  // namespace wgx
