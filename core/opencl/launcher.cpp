#include "core/opencl/launcher.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "core/base/clock.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr std::size_t max_printed_bytes = 4096;

cl::Sampler create_sampler(const cl::Context& context, unsigned bits) {
    return {context, bits & SamplerBits::normalized, CL_ADDRESS_NONE + (bits & SamplerBits::addressing) / 2,
            static_cast<cl_filter_mode>((bits & SamplerBits::linear) != 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST)};
}

/// Whether a second copy of the buffers is cheap, and could take their place.
bool can_have_plain_copies(const Launch& launch, const Queue& queue) {
    if (queue.is_cpu()) return false;
    i64 bytes = 0;
    for (const BoundArgument& argument : launch.arguments) {
        if (!argument.same_as.empty() || argument.is_blank) return false;
        if (argument.has_memory()) bytes += argument.contents.bytes();
    }
    return bytes <= std::min<i64>(1 << 30, queue.description.global_memory_bytes / 16);
}

/// One launch, by both clocks.
struct Lap {
    std::size_t launch = 0;
    cl::Event event;
    double host_ns = 0;
};

void read_times(const std::vector<Lap>& laps, const TimingMode& mode, Timed& timed) {
    for (const Lap& lap : laps) {
        double time_ns = lap.host_ns;
        if (!mode.by_host_clock) {
            const cl_ulong start = lap.event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
            const cl_ulong end = lap.event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
            timed.clock.is_impossible = timed.clock.is_impossible || end < start || end == 0;
            time_ns = static_cast<double>(end - start);
        }
        timed.times_ns[lap.launch].push_back(time_ns);
        timed.clock.busy_ns += time_ns;
    }
    if (mode.by_host_clock) return;
    const cl_ulong queued = laps[0].event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>();
    const cl_ulong start = laps[0].event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    timed.clock.span_ns = static_cast<double>(laps.back().event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                              (queued == 0 ? start : std::min(queued, start)));
}

std::optional<double> running_time(const Launch& launch, const Device& device, double processor_ns, double launch_ns) {
    const i64 groups = launch.local ? group_counts(launch.global, *launch.local).items() : device.compute_units;
    const i64 cores = std::min({groups, device.compute_units, static_cast<i64>(core_count())});
    const double running_ns = processor_ns / static_cast<double>(cores);
    // A coarse clock can count more than was possible. Threads other than PoCL's may spin while they wait, which would
    // pass for work, so there only a long wait is believed.
    return running_ns < (device.is_pocl() ? 1.1 : 0.4) * launch_ns ? std::optional(running_ns) : std::nullopt;
}

}  // namespace

bool Launcher::is_ready_for(const Launch& launch) const {
    const bool may_be_plain = can_have_plain_copies(launch, queue_);
    return programs_.has_built(launch.program) && std::ranges::all_of(launch.arguments, [&](const BoundArgument& each) {
               const auto memory = memories_.find(each.name);
               return !each.has_memory() || (memory != memories_.end() && memory->second.holds(each, may_be_plain));
           });
}

void Launcher::prepare_memory(const Launch& launch) {
    const bool may_be_plain = can_have_plain_copies(launch, queue_);
    std::erase_if(memories_, [&](const auto& entry) {
        const auto argument = std::ranges::find(launch.arguments, entry.first, &BoundArgument::name);
        return argument == launch.arguments.end() || !argument->has_memory() ||
               !entry.second.holds(*argument, may_be_plain);
    });
    const auto for_each_missing = [&](const auto& allocate) {
        for (const BoundArgument& argument : launch.arguments) try {
                if (argument.has_memory() && !memories_.contains(argument.name)) allocate(argument);
            } catch (const cl::Error& error) {
                throw InputError("the device cannot hold {} ({}): {}; use {}", argument.name,
                                 format_bytes(argument.contents.bytes()), error_text(error),
                                 argument.image ? "another format or a smaller image" : "a smaller problem");
            }
    };
    // These come first and side by side, as a program's own would: where buffers lie can change the best size.
    std::map<std::string, cl::Buffer> plain;
    if (may_be_plain)
        for_each_missing([&](const BoundArgument& argument) {
            if (!argument.image) plain[argument.name] = allocate_plainly(queue_, argument.contents.bytes());
        });
    for_each_missing([&](const BoundArgument& argument) {
        memories_.try_emplace(argument.name, queue_, argument, server_.source_of(argument.contents),
                              plain[argument.name]);
    });
}

cl::Kernel& Launcher::prepare(const Launch& launch, Guards guards) {
    cl::Kernel& kernel = programs_.kernel(launch.program, launch.kernel);
    prepare_memory(launch);
    for (cl_uint index = 0; index < launch.arguments.size(); ++index) {
        const BoundArgument& argument = launch.arguments[index];
        if (argument.has_memory()) {
            kernel.setArg(index, memories_.at(argument.name).handle(guards));
        } else if (!argument.same_as.empty()) {
            kernel.setArg(index, memories_.at(argument.same_as).handle_from(argument.same_offset));
        } else if (argument.kind == ArgumentKind::local) {
            kernel.setArg(index, cl::Local(argument.contents.bytes()));
        } else if (argument.kind == ArgumentKind::sampler) {
            const unsigned bits = argument.value.at(0);
            if (!samplers_.contains(bits)) samplers_[bits] = create_sampler(queue_.context, bits);
            kernel.setArg(index, samplers_[bits]);
        } else {
            kernel.setArg(index, argument.value.size(), argument.value.data());
        }
    }
    return kernel;
}

/// Reads a buffer larger than the caches. Writing one would leave them dirty, for the kernel to pay for.
void Launcher::evict_caches() {
    if (!eviction_buffer_) {
        // A GPU's driver may report far less than its last level: 4 MiB of the H100's 50 MB.
        const Device& device = queue_.description;
        const i64 bytes = std::min(std::max<i64>(2 * device.cache_bytes, queue_.is_cpu() ? 64 << 20 : 256 << 20),
                                   device.max_buffer_bytes / 2);
        eviction_buffer_.emplace(queue_, bytes, GuardedBuffer::Use::argument)
            .fill({Layout::of(Scalar::uint8), bytes}, {}, false);
    }
    checker_.enqueue_comparison(*eviction_buffer_, *eviction_buffer_);
}

void Launcher::reset(const Launch& launch, Restore restore, const Time& request) {
    for (const BoundArgument& argument : launch.arguments)
        if (argument.has_memory() && (restore == Restore::all || argument.affects_time))
            memories_.at(argument.name).restore(request.guards);
    if (request.mode.cold_cache) evict_caches();
    if (request.mode.by_host_clock) queue_.commands.finish();
}

cl::Event Launcher::enqueue(const cl::Kernel& kernel, const Launch& launch) {
    cl::Event event;
    try {
        queue_.commands.enqueueNDRangeKernel(kernel, cl::NullRange, to_range(launch.global),
                                             launch.local ? to_range(*launch.local) : cl::NullRange, nullptr, &event);
    } catch (const cl::Error& error) {
        throw RequestFailed(FailureKind::refused, error_text(error));
    }
    return event;
}

/// PoCL compiles at a size's first launch, which must not count against the launch's time limit.
bool Launcher::waited_for_compiler(const cl::Event& event) {
    constexpr double quickest_compile_seconds = 0.015;
    server_.send(Finished{});
    queue_.commands.flush();
    const Stopwatch waiting;
    while (event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING)
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    server_.send(Started{});
    return waiting.seconds() > quickest_compile_seconds;
}

Timed Launcher::run_once(const Time& request, Restore restore) {
    constexpr std::size_t most_remembered = 100'000;
    if (launched_.size() > most_remembered) launched_.clear();
    Timed timed{std::vector<std::vector<double>>(request.launches.size())};
    std::vector<Lap> laps;
    std::optional<Stopwatch> whole;
    const bool counts_running = queue_.is_cpu() && restore == Restore::all;
    ProcessorStopwatch running;
    const bool gets_ahead = !queue_.is_cpu() && !request.mode.by_host_clock;
    for (std::size_t i = 0; i < request.launches.size(); ++i) {
        const Launch& launch = request.launches[i];
        // Building and filling do not count against the time limit either, nor does a CPU's restoring for a check.
        const bool pauses = i > 0 && !is_ready_for(launch);
        if (pauses) {
            queue_.commands.finish();
            server_.send(Finished{});
        }
        const cl::Kernel& kernel = prepare(launch, request.guards);
        if (gets_ahead) head_start_.give(request.counts[i]);
        for (int repeat = 0; repeat < request.counts[i]; ++repeat) {
            const bool may_compile =
                queue_.description.is_pocl() &&
                launched_.emplace(launch.program, launch.kernel, launch.global, launch.local).second;
            reset(launch, restore, request);
            if (may_compile || counts_running) queue_.commands.finish();
            if (repeat == 0 && (i == 0 || pauses)) server_.send(Started{});
            Stopwatch lap;
            if (!whole) whole = lap;
            laps.push_back({i, enqueue(kernel, launch)});
            if (may_compile && waited_for_compiler(laps.back().event)) {
                timed.compiled = true;
                lap = {};
            }
            if (counts_running) running = {};
            if (request.mode.by_host_clock) laps.back().event.wait();
            laps.back().host_ns = lap.nanoseconds();
        }
        if (gets_ahead) head_start_.finish(laps.back().event);
    }
    laps.back().event.wait();
    timed.clock.host_ns = whole.value().nanoseconds();
    read_times(laps, request.mode, timed);
    if (counts_running)
        timed.running_ns = running_time(request.launches.back(), queue_.description, running.nanoseconds(),
                                        timed.times_ns.back().back());
    return timed;
}

/// Some drivers give a bad timestamp only now and then.
Timed Launcher::run(const Time& request, Restore restore) {
    constexpr int most_attempts = 3;
    if (!request.mode.cold_cache) eviction_buffer_.reset();
    for (int attempt = 1;; ++attempt)
        if (Timed timed = run_once(request, restore); !timed.clock.is_impossible || attempt == most_attempts)
            return timed;
}

Checked Launcher::answer(const Check& request) {
    if (checker_.lacks_reference_for(request)) return {.lacks_reference = true};
    server_.take_printed();
    const Timed timed = run({{request.launch}, {1}, request.mode}, Restore::all);
    server_.send(Finished{});
    Checked checked = checker_.check(request, memories_);
    checked.timed = timed;
    queue_.commands.finish();
    checked.printed = server_.take_printed();
    if (checked.printed.size() > max_printed_bytes)
        checked.printed =
            checked.printed.substr(0, std::min(max_printed_bytes, checked.printed.rfind('\n', max_printed_bytes))) +
            "\n[the rest is left out]\n";
    return checked;
}

Timed Launcher::answer(const Time& request) {
    return run(request, Restore::for_timing);
}

CopyRate Launcher::answer(const TimeCopy& request) {
    constexpr int repeats = 4;
    const i64 bytes = std::min(
        {request.bytes / 2, queue_.is_cpu() ? part_bytes : 256 << 20, queue_.description.global_memory_bytes / 16});
    GuardedBuffer from(queue_, bytes, GuardedBuffer::Use::argument);
    GuardedBuffer to(queue_, bytes, GuardedBuffer::Use::argument);
    from.fill({Layout::of(Scalar::uint8), bytes}, {}, false);
    double least_ns = INFINITY;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        if (request.mode.cold_cache) evict_caches();
        queue_.commands.finish();
        const Stopwatch copying;
        std::vector<Lap> laps(1);
        if (queue_.is_cpu()) {
            to.copy_from(from);
        } else {
            queue_.commands.enqueueCopyBuffer(from.whole(), to.whole(), 0, 0, bytes, nullptr, &laps[0].event);
        }
        queue_.commands.finish();
        laps[0].host_ns = copying.nanoseconds();
        Timed timed{std::vector<std::vector<double>>(1)};
        read_times(laps, {request.mode.by_host_clock || queue_.is_cpu()}, timed);
        least_ns = std::min(least_ns, std::max(1.0, timed.clock.busy_ns));
    }
    return {2 * static_cast<double>(bytes) / least_ns};
}

BufferBytes Launcher::answer(const ReadBack& request) {
    run({{request.launch}, {1}}, Restore::all);
    const HostView view(memories_.at(request.buffer).outcome());
    return {{reinterpret_cast<const char*>(view.bytes().data()), view.bytes().size()}};
}

DriverChoice Launcher::answer(const FindDriverChoice& request) {
    return {queue_.chosen_local_size(request.global, request.max_work_group_size)};
}

}  // namespace wgx
