// An OpenCL layer that counts and times a program's launches, and saves one of each kernel.
#include <algorithm>
#include <cstring>

#include "app/capture/tracker.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

/// Never destroyed, as the program may call OpenCL from its own destructors.
Tracker& tracker = *new Tracker;

const cl_icd_dispatch& next() {
    return *tracker.next;
}

/// Wraps a call so that `After` sees its result and then its arguments.
template <auto Member, auto After>
constexpr auto then_call = []<class... Arguments>(Arguments... arguments) {
    const auto result = (next().*Member)(arguments...);
    After(result, arguments...);
    return result;
};

constexpr auto note_memory = [](cl_mem memory, auto... /*arguments*/) {
    if (memory == nullptr) return;
    std::scoped_lock(tracker.mutex), tracker.memories.insert(memory);
    next().clSetMemObjectDestructorCallback(
        memory, [](cl_mem gone, void*) { std::scoped_lock(tracker.mutex), tracker.memories.erase(gone); }, nullptr);
};

constexpr auto note_sampler = [](cl_sampler sampler, auto... /*arguments*/) {
    if (sampler != nullptr) std::scoped_lock(tracker.mutex), tracker.samplers.insert(sampler);
};

/// A new object may have the address of one that has gone.
constexpr auto note_kernel = [](cl_kernel kernel, auto... /*arguments*/) {
    std::scoped_lock(tracker.mutex), tracker.kernels.erase(kernel);
};

constexpr auto note_kernels = [](cl_int status, cl_program, cl_uint count, cl_kernel* kernels, const cl_uint* made) {
    for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < (made != nullptr ? *made : count); ++i)
        note_kernel(kernels[i]);
};

constexpr auto note_clone = [](cl_kernel clone, cl_kernel original, cl_int*) {
    const std::scoped_lock lock(tracker.mutex);
    tracker.kernels[clone] = TrackedKernel(tracker.kernels[original]);
};

std::string source_of(cl_program program) {
    return Tracker::text(next().clGetProgramInfo, program, CL_PROGRAM_SOURCE);
}

constexpr auto note_compiling = [](cl_int, cl_program program, cl_uint, const cl_device_id*, const char* options,
                                   cl_uint header_count, const cl_program* headers, const char** names,
                                   auto... /*rest*/) {
    ProgramText text{source_of(program), options != nullptr ? options : ""};
    for (cl_uint i = 0; headers != nullptr && names != nullptr && i < header_count; ++i)
        text.headers[names[i]] = source_of(headers[i]);
    std::scoped_lock(tracker.mutex), tracker.programs[program] = std::move(text);
};

constexpr auto note_building = [](cl_int status, cl_program program, cl_uint count, const cl_device_id* devices,
                                  const char* options, auto... /*rest*/) {
    note_compiling(status, program, count, devices, options, 0, nullptr, nullptr);
};

constexpr auto note_linking = [](cl_program linked, cl_context, cl_uint, const cl_device_id*, const char*,
                                 cl_uint count, const cl_program* parts, auto... /*rest*/) {
    const std::scoped_lock lock(tracker.mutex);
    ProgramText whole;
    for (cl_uint i = 0; linked != nullptr && i < count; ++i) {
        const ProgramText& part = tracker.programs[parts[i]];
        whole.source += part.source.empty() ? "" : part.source + "\n";
        whole.options += " " + part.options;
        whole.headers.insert(part.headers.begin(), part.headers.end());
    }
    tracker.programs[linked] = whole;
};

TrackedArgument& argument_of(cl_kernel kernel, cl_uint index) {
    std::vector<TrackedArgument>& arguments = tracker.kernels[kernel].arguments;
    arguments.resize(std::max<std::size_t>(arguments.size(), index + 1));
    return arguments[index];
}

constexpr auto note_argument = [](cl_int status, cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    if (status != CL_SUCCESS) return;
    const std::scoped_lock lock(tracker.mutex);
    TrackedArgument& argument = argument_of(kernel, index);
    const auto* const bytes = static_cast<const std::uint8_t*>(value);
    argument.value.assign(bytes, bytes + (value != nullptr ? size : 0));
    argument.size = size;
    argument.is_shared_memory = false;
};

constexpr auto note_shared_argument = [](cl_int status, cl_kernel kernel, cl_uint index, const void*) {
    if (status == CL_SUCCESS) std::scoped_lock(tracker.mutex), argument_of(kernel, index).is_shared_memory = true;
};

constexpr auto note_user_event = [](cl_event event, auto... /*arguments*/) {
    if (event != nullptr) std::scoped_lock(tracker.mutex), tracker.open_user_events.insert(event);
};

constexpr auto note_user_status = [](cl_int, cl_event event, cl_int) {
    std::scoped_lock(tracker.mutex), tracker.open_user_events.erase(event);
};

/// Adds up the timed launches that have finished. It is called wherever a program may have waited for one.
constexpr auto collect_times = [](auto... /*arguments*/) {
    auto timed = (std::scoped_lock(tracker.mutex), std::exchange(tracker.timed, {}));
    std::erase_if(timed, [](const auto& each) {
        const auto [event, entry] = each;
        if (Tracker::info<cl_int>(next().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
            return false;
        const auto start = Tracker::info<cl_ulong>(next().clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
        if (const auto end = Tracker::info<cl_ulong>(next().clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
            end > start) {
            entry->timed_ns += static_cast<i64>(end - start);
            ++entry->timed_launches;
        }
        next().clReleaseEvent(event);
        return true;
    });
    std::scoped_lock(tracker.mutex), tracker.timed.insert(tracker.timed.end(), timed.begin(), timed.end());
};

cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                              cl_int* status) {
    return next().clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, status);
}

cl_command_queue create_queue_with(cl_context context, cl_device_id device, const cl_queue_properties* given,
                                   cl_int* status) {
    std::vector<cl_queue_properties> properties{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
    for (; given != nullptr && given[0] != 0; given += 2) {
        if (given[0] == CL_QUEUE_PROPERTIES) properties[1] |= given[1];
        if (given[0] != CL_QUEUE_PROPERTIES) properties.insert(properties.end(), given, given + 2);
    }
    properties.push_back(0);
    return next().clCreateCommandQueueWithProperties(context, device, properties.data(), status);
}

/// Counts a launch, saves it if it is the one wanted, and gives its place in the ledger.
Ledger::Entry* count_launch(const Enqueueing& call) {
    std::unique_lock lock(tracker.mutex);
    TrackedKernel& kernel = tracker.kernels[call.kernel];
    if (kernel.name.empty()) {
        kernel.name = Tracker::text(next().clGetKernelInfo, call.kernel, CL_KERNEL_FUNCTION_NAME);
        if (kernel.name.empty()) return nullptr;
        kernel.total = tracker.ledger->entry_for(kernel.name, 0, {}, {});
        kernel.is_wanted =
            tracker.wanted_kernels.empty() || std::ranges::count(tracker.wanted_kernels, kernel.name) > 0;
    }
    if (kernel.total == nullptr) return nullptr;
    std::array<i64, 3> global{};
    std::array<i64, 3> local{};
    std::copy_n(call.global, call.dimensions, global.begin());
    if (call.local != nullptr) std::copy_n(call.local, call.dimensions, local.begin());
    Ledger::Entry* const entry =
        tracker.ledger->entry_for(kernel.name, static_cast<int>(call.dimensions), global, local);

    // Waiting for commands that wait for the program itself would never end, so then a later launch is taken.
    if (++kernel.total->launches >= tracker.wanted_launch && kernel.is_wanted && tracker.open_user_events.empty() &&
        !kernel.total->is_claimed.exchange(true)) {
        const TrackedKernel copy = kernel;
        lock.unlock();
        save_launch(tracker, copy, call);
    }
    return entry;
}

cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                     const std::size_t* global, const std::size_t* local, cl_uint wait_count, const cl_event* wait_list,
                     cl_event* event) {
    const bool is_well_formed =
        dimensions >= 1 && dimensions <= 3 && global != nullptr && std::count(global, global + dimensions, 0U) == 0;
    Ledger::Entry* const entry =
        is_well_formed ? count_launch({queue, kernel, dimensions, offset, global, local, wait_count, wait_list})
                       : nullptr;
    // An event costs as much as a launch, so after the first few only a sample is timed.
    constexpr i64 always_timed = 64;
    const i64 number = entry != nullptr ? entry->launches++ : 0;
    const bool is_timed = entry != nullptr && (number < always_timed || scramble(number) % 32 == 0);
    cl_event own = nullptr;
    const cl_int status = next().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                                        wait_list, is_timed ? &own : event);
    if (status != CL_SUCCESS && entry != nullptr) --entry->launches;
    if (status != CL_SUCCESS || !is_timed) return status;
    if (event != nullptr) next().clRetainEvent(*event = own);
    constexpr std::size_t collecting_interval = 256;
    if ((std::scoped_lock(tracker.mutex), tracker.timed.emplace_back(own, entry), tracker.timed.size()) %
            collecting_interval ==
        0)
        collect_times();
    return status;
}

cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event* wait_list,
                    cl_event* event) {
    const std::size_t one = 1;
    return enqueue_range(queue, kernel, 1, nullptr, &one, &one, wait_count, wait_list, event);
}

void add_hooks(cl_icd_dispatch& table) {
#define WGX_AFTER(call, after) table.call = then_call<&cl_icd_dispatch::call, after>
    WGX_AFTER(clCreateBuffer, note_memory);
    WGX_AFTER(clCreateSubBuffer, note_memory);
    WGX_AFTER(clCreateBufferWithProperties, note_memory);
    WGX_AFTER(clCreateFromGLBuffer, note_memory);
    WGX_AFTER(clCreateImage, note_memory);
    WGX_AFTER(clCreateImage2D, note_memory);
    WGX_AFTER(clCreateImage3D, note_memory);
    WGX_AFTER(clCreateImageWithProperties, note_memory);
    WGX_AFTER(clCreateSampler, note_sampler);
    WGX_AFTER(clCreateSamplerWithProperties, note_sampler);
    WGX_AFTER(clBuildProgram, note_building);
    WGX_AFTER(clCompileProgram, note_compiling);
    WGX_AFTER(clLinkProgram, note_linking);
    WGX_AFTER(clCreateKernel, note_kernel);
    WGX_AFTER(clCreateKernelsInProgram, note_kernels);
    WGX_AFTER(clCloneKernel, note_clone);
    WGX_AFTER(clSetKernelArg, note_argument);
    WGX_AFTER(clSetKernelArgSVMPointer, note_shared_argument);
    WGX_AFTER(clCreateUserEvent, note_user_event);
    WGX_AFTER(clSetUserEventStatus, note_user_status);
    WGX_AFTER(clFinish, collect_times);
    WGX_AFTER(clWaitForEvents, collect_times);
    WGX_AFTER(clEnqueueReadBuffer, collect_times);
    WGX_AFTER(clEnqueueReadImage, collect_times);
    WGX_AFTER(clEnqueueMapBuffer, collect_times);
    WGX_AFTER(clReleaseCommandQueue, collect_times);
#undef WGX_AFTER
    table.clCreateCommandQueue = create_queue;
    table.clCreateCommandQueueWithProperties = create_queue_with;
    table.clEnqueueNDRangeKernel = enqueue_range;
    table.clEnqueueTask = enqueue_task;
}

/// False if `wgx capture` is not running, as for a process that has outlived it.
bool read_orders() try {
    const auto variable = [](const char* name) {
        return std::string(std::getenv(name) != nullptr ? std::getenv(name) : "");
    };
    tracker.folder = variable(capture_folder_variable);
    tracker.wanted_kernels = split_list(variable(capture_kernels_variable));
    tracker.wanted_launch = parse_number<i64>(variable(capture_launch_variable)).value();
    tracker.most_bytes = parse_number<i64>(variable(capture_bytes_variable)).value();
    tracker.ledger = &Ledger::open(tracker.folder);
    return tracker.ledger->layer_was_loaded = true;
} catch (const std::exception&) {
    return false;
}

}  // namespace
}  // namespace wgx

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* used) {
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value != nullptr && size < sizeof version)) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, &version, sizeof version);
    if (used != nullptr) *used = sizeof version;
    return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* below, cl_uint* own_entries,
                              const cl_icd_dispatch** own) {
    // The loader fills an empty entry from the layer below.
    static cl_icd_dispatch table{};
    *own_entries = sizeof table / sizeof(void*);
    if (entries < *own_entries) return CL_INVALID_VALUE;
    wgx::tracker.next = below;
    if (wgx::read_orders()) wgx::add_hooks(table);
    *own = &table;
    return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
