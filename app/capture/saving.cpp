#include <algorithm>
#include <cstring>
#include <filesystem>

#include "app/capture/tracker.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

/// A stretch of a buffer that has no parent.
struct Stretch {
    cl_mem root;
    std::size_t start;
    std::size_t end;
    std::size_t argument;
};

class LaunchSaver {
public:
    LaunchSaver(Tracker& tracker, const Enqueueing& call, std::string folder)
        : tracker_(tracker), cl_(*tracker.next), call_(call), folder_(std::move(folder)) {}

    RecordedLaunch save(const TrackedKernel& kernel) {
        const auto extent = [&](const std::size_t* sizes) { return Extent::of({sizes, sizes + call_.dimensions}); };
        launch_.global = extent(call_.global);
        if (call_.local != nullptr) launch_.local = extent(call_.local);
        if (call_.offset != nullptr &&
            std::count(call_.offset, call_.offset + call_.dimensions, 0U) != call_.dimensions)
            launch_.offset.assign(call_.offset, call_.offset + call_.dimensions);
        save_source();
        for (const TrackedArgument& argument : kernel.arguments) add_argument(argument);
        save_buffers();
        return launch_;
    }

    i64 claimed_bytes = 0;

private:
    static void require(cl_int status) {
        if (status != CL_SUCCESS) throw InputError("its data could not be read (OpenCL error {})", status);
    }

    void claim(std::size_t bytes) {
        claimed_bytes += static_cast<i64>(bytes);
        const i64 in_all = tracker_.ledger->saved_bytes += static_cast<i64>(bytes);
        if (in_all > tracker_.most_bytes)
            throw InputError("its data would pass the cap of {}; raise --max-mib, or name fewer kernels with --kernel",
                             format_bytes(tracker_.most_bytes));
    }

    void save_source() {
        auto* const program = Tracker::info<cl_program>(cl_.clGetKernelInfo, call_.kernel, CL_KERNEL_PROGRAM);
        const ProgramText text = (std::scoped_lock(tracker_.mutex), tracker_.programs[program]);
        if (text.source.empty())
            throw InputError(
                "its program was made from a binary or from SPIR-V, which has no source. Clear or turn off the "
                "program's own cache of binaries, or open the kernel's source instead");
        for (const auto& [name, header] : text.headers)
            if (name.find("..") == std::string::npos) write_private_file(folder_ + "/" + name, header);
        record_source(text.source, text.options, folder_, launch_);
    }

    void add_argument(const TrackedArgument& given) {
        if (given.is_shared_memory)
            throw InputError(
                "it uses shared virtual memory, whose extent cannot be seen. Pass buffers instead, or open its source "
                "and give the arguments");
        RecordedArgument& argument =
            launch_.arguments.emplace_back(RecordedArgument{given.value, static_cast<i64>(given.size)});
        void* handle = nullptr;
        if (given.value.size() == sizeof handle) std::memcpy(&handle, given.value.data(), sizeof handle);
        const auto is_among = [&](const std::set<const void*>& known) {
            return std::scoped_lock(tracker_.mutex), known.contains(handle);
        };
        if (is_among(tracker_.samplers)) argument.sampler = sampler_words(static_cast<cl_sampler>(handle));
        if (!is_among(tracker_.memories)) return;

        auto* const memory = static_cast<cl_mem>(handle);
        const auto type = Tracker::info<cl_mem_object_type>(cl_.clGetMemObjectInfo, memory, CL_MEM_TYPE);
        if (type != CL_MEM_OBJECT_BUFFER) return save_image(memory, type, argument);
        auto* const parent = Tracker::info<cl_mem>(cl_.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
        const auto start = Tracker::info<std::size_t>(cl_.clGetMemObjectInfo, memory, CL_MEM_OFFSET);
        stretches_.push_back({parent != nullptr ? parent : memory, start,
                              start + Tracker::info<std::size_t>(cl_.clGetMemObjectInfo, memory, CL_MEM_SIZE),
                              launch_.arguments.size() - 1});
    }

    std::string sampler_words(cl_sampler sampler) const {
        constexpr std::array addressing{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
        const auto query = [&](cl_uint name) { return Tracker::info<cl_uint>(cl_.clGetSamplerInfo, sampler, name); };
        return fmt::format("{}, {}{}", query(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR ? "linear" : "nearest",
                           addressing.at(query(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE),
                           query(CL_SAMPLER_NORMALIZED_COORDS) != 0 ? ", normalized" : "");
    }

    void save_image(cl_mem image, cl_mem_object_type type, RecordedArgument& argument) {
        const std::map<cl_uint, const char*> orders{{CL_R, "r"}, {CL_RG, "rg"}, {CL_RGBA, "rgba"}};
        const std::map<cl_uint, const char*> channels{{CL_FLOAT, "float"},           {CL_HALF_FLOAT, "half"},
                                                      {CL_UNORM_INT8, "unorm8"},     {CL_UNORM_INT16, "unorm16"},
                                                      {CL_SIGNED_INT8, "int8"},      {CL_SIGNED_INT16, "int16"},
                                                      {CL_SIGNED_INT32, "int32"},    {CL_UNSIGNED_INT8, "uint8"},
                                                      {CL_UNSIGNED_INT16, "uint16"}, {CL_UNSIGNED_INT32, "uint32"}};
        const auto format = Tracker::info<cl_image_format>(cl_.clGetImageInfo, image, CL_IMAGE_FORMAT);
        if (!orders.contains(format.image_channel_order) || !channels.contains(format.image_channel_data_type) ||
            type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
            throw InputError(
                "it takes an image whose format cannot be swept. Open its source, and give an rgba image instead");
        std::vector<std::size_t> region;
        for (const cl_uint name : {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE})
            if (const auto size = Tracker::info<std::size_t>(cl_.clGetImageInfo, image, name); size > 0)
                region.push_back(size);
        region.resize(type == CL_MEM_OBJECT_IMAGE1D                                          ? 1
                      : type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2
                                                                                             : 3,
                      1);
        for (const std::size_t size : region) argument.image += fmt::format("{}, ", size);
        argument.image +=
            fmt::format("{}, {}", orders.at(format.image_channel_order), channels.at(format.image_channel_data_type));
        region.resize(3, 1);
        const std::size_t bytes = region[0] * region[1] * region[2] *
                                  Tracker::info<std::size_t>(cl_.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
        claim(bytes);
        std::string pixels(bytes, '\0');
        constexpr std::array<std::size_t, 3> origin{};
        require(cl_.clEnqueueReadImage(call_.queue, image, CL_TRUE, origin.data(), region.data(), 0, 0, pixels.data(),
                                       call_.wait_count, call_.wait_list, nullptr));
        argument.file = fmt::format("argument{}.bin", launch_.arguments.size() - 1);
        write_private_file(folder_ + "/" + argument.file, pixels);
    }

    /// Arguments that overlap are saved as one, so that a write through either shows in the other.
    void save_buffers() {
        std::ranges::stable_sort(stretches_, {}, [](const Stretch& each) { return std::pair(each.root, each.start); });
        std::vector<Stretch> owners;
        for (const Stretch& each : stretches_) {
            if (owners.empty() || owners.back().root != each.root || owners.back().end <= each.start) {
                owners.push_back(each);
            } else {
                owners.back().end = std::max(owners.back().end, each.end);
                launch_.arguments[each.argument].within = {owners.back().argument, each.start - owners.back().start};
            }
        }
        for (const Stretch& each : owners) claim(each.end - each.start);
        for (const Stretch& each : owners) save_stretch(each);
    }

    /// It goes through a buffer of our own, as the program's may be closed to the host.
    void save_stretch(const Stretch& stretch) {
        const std::string& file = launch_.arguments[stretch.argument].file =
            fmt::format("argument{}.bin", stretch.argument);
        std::string part(std::min<std::size_t>(stretch.end - stretch.start, 16 << 20), '\0');
        cl_int status = CL_SUCCESS;
        auto* const context = Tracker::info<cl_context>(cl_.clGetMemObjectInfo, stretch.root, CL_MEM_CONTEXT);
        const std::unique_ptr<_cl_mem, cl_api_clReleaseMemObject> relay(
            cl_.clCreateBuffer(context, CL_MEM_READ_WRITE, part.size(), nullptr, &status), cl_.clReleaseMemObject);
        require(status);
        for (std::size_t start = stretch.start; start < stretch.end; start += part.size()) {
            part.resize(std::min(part.size(), stretch.end - start));
            cl_event copied = nullptr;
            require(cl_.clEnqueueCopyBuffer(call_.queue, stretch.root, relay.get(), start, 0, part.size(),
                                            call_.wait_count, call_.wait_list, &copied));
            status = cl_.clEnqueueReadBuffer(call_.queue, relay.get(), CL_TRUE, 0, part.size(), part.data(), 1, &copied,
                                             nullptr);
            cl_.clReleaseEvent(copied);
            require(status);
            write_private_file(folder_ + "/" + file, part, true);
        }
    }

    Tracker& tracker_;
    const cl_icd_dispatch& cl_;
    const Enqueueing& call_;
    std::string folder_;
    RecordedLaunch launch_;
    std::vector<Stretch> stretches_;
};

}  // namespace

void save_launch(Tracker& tracker, const TrackedKernel& kernel, const Enqueueing& call) {
    const std::string folder = tracker.folder + "/" + kernel.name;
    LaunchSaver saver(tracker, call, folder);
    try {
        try {
            save_record(saver.save(kernel), folder);
        } catch (const std::exception& error) {
            tracker.ledger->saved_bytes -= saver.claimed_bytes;
            std::filesystem::remove_all(folder);
            save_record({.problem = error.what()}, folder);
        }
    } catch (const std::exception&) {
        // Nothing may be thrown into the program. The missing record is reported once it has ended.
    }
}

}  // namespace wgx
