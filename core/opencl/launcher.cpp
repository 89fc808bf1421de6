#include "core/opencl/launcher.hpp"

#include <algorithm>
#include <thread>

#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr std::size_t max_printed_bytes = 4096;

cl::Sampler create_sampler(const cl::Context& context, unsigned bits) {
    return {context, bits & SamplerBits::normalized, CL_ADDRESS_NONE + (bits & SamplerBits::addressing) / 2,
            static_cast<cl_filter_mode>((bits & SamplerBits::linear) != 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST)};
}

double duration_ns(const cl::Event& event) {
    const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    if (end < start)
        throw Error(fmt::format("the driver says that the launch ended {} ns before it began", start - end));
    return static_cast<double>(end - start);
}

}  // namespace

void Launcher::prepare_memory(const Launch& launch) {
    std::erase_if(memories_, [&](const auto& entry) {
        const auto argument = std::ranges::find(launch.arguments, entry.first, &BoundArgument::name);
        return argument == launch.arguments.end() || !argument->has_memory() || !entry.second.holds(*argument);
    });
    for (const BoundArgument& argument : launch.arguments) {
        if (!argument.has_memory() || memories_.contains(argument.name)) continue;
        try {
            const BlobId data = argument.contents.data;
            memories_.try_emplace(argument.name, queue_, argument, data == 0 ? "" : server_.fetch(data));
        } catch (const cl::Error& error) {
            throw InputError("the device cannot hold {} ({}): {}; use {}", argument.name,
                             format_bytes(argument.contents.bytes()), error_text(error),
                             argument.image ? "another format or a smaller image" : "a smaller problem");
        }
    }
}

cl::Kernel& Launcher::prepare(const Launch& launch) {
    cl::Kernel& kernel = programs_.kernel(launch.program, launch.kernel);
    prepare_memory(launch);
    for (cl_uint index = 0; index < launch.arguments.size(); ++index) {
        const BoundArgument& argument = launch.arguments[index];
        if (argument.has_memory()) {
            kernel.setArg(index, memories_.at(argument.name).handle());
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

std::vector<double> Launcher::run(const Launch& launch, int count, bool is_first) {
    const cl::Kernel& kernel = prepare(launch);
    // PoCL compiles at a size's first launch, which must not count against the launch's time limit.
    const bool may_compile = is_first && queue_.description.platform == "Portable Computing Language";
    if (!may_compile) server_.send(Started{});
    std::vector<cl::Event> events(count);
    for (cl::Event& event : events) {
        for (auto& entry : memories_) entry.second.restore();
        try {
            queue_.commands.enqueueNDRangeKernel(kernel, cl::NullRange, to_range(launch.global),
                                                 launch.local ? to_range(*launch.local) : cl::NullRange, nullptr,
                                                 &event);
        } catch (const cl::Error& error) {
            throw RequestFailed(FailureKind::refused, error_text(error));
        }
    }
    if (may_compile) {
        queue_.commands.flush();
        while (events[0].getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING)
            std::this_thread::sleep_for(std::chrono::microseconds(500));
        server_.send(Started{});
    }
    events.back().wait();
    std::vector<double> times(count);
    std::ranges::transform(events, times.begin(), duration_ns);
    return times;
}

Checked Launcher::answer(const Check& request) {
    server_.take_printed();
    const double time_ns = run(request.launch, 1, true)[0];
    server_.send(Finished{});
    Checked checked = checker_.check(request, memories_);
    checked.time_ns = time_ns;
    queue_.commands.finish();
    checked.printed = server_.take_printed();
    if (checked.printed.size() > max_printed_bytes)
        checked.printed =
            checked.printed.substr(0, std::min(max_printed_bytes, checked.printed.rfind('\n', max_printed_bytes))) +
            "\n[the rest is left out]\n";
    return checked;
}

Timed Launcher::answer(const Time& request) {
    return {run(request.launch, request.count, false)};
}

BufferBytes Launcher::answer(const ReadBack& request) {
    run(request.launch, 1, true);
    const HostView view(memories_.at(request.buffer).outcome());
    return {{reinterpret_cast<const char*>(view.bytes().data()), view.bytes().size()}};
}

DriverChoice Launcher::answer(const FindDriverChoice& request) {
    cl::Kernel& probe = programs_.support_kernel("record_local_size");
    if (std::cmp_not_equal(probe.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(queue_.device),
                           request.max_work_group_size))
        return {};
    std::array<cl_uint, 3> sizes{};
    const cl::Buffer buffer(queue_.context, CL_MEM_WRITE_ONLY, sizeof sizes);
    probe.setArg(0, buffer);
    queue_.commands.enqueueNDRangeKernel(probe, cl::NullRange, to_range(request.global));
    queue_.commands.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof sizes, sizes.data());
    return {Extent::of({sizes.begin(), sizes.begin() + request.global.dimensions})};
}

}  // namespace wgx
