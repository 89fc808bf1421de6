#include "core/opencl/programs.hpp"

#include <chrono>
#include <filesystem>
#include <future>

#include "core/base/clock.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/device/compiler_report.hpp"
#include "core/opencl/builders.hpp"

namespace wgx {
namespace {
namespace fs = std::filesystem;

Argument read_argument(const cl::Kernel& kernel, cl_uint index) {
    Argument argument{.name = kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index),
                      .type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index)};
    const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
    if (argument.type.starts_with("image")) {
        argument.kind = ArgumentKind::image;
        argument.written = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index) != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    } else if (argument.type == "sampler_t") {
        argument.kind = ArgumentKind::sampler;
    } else if (argument.type.ends_with('*')) {
        argument.kind = space == CL_KERNEL_ARG_ADDRESS_LOCAL ? ArgumentKind::local : ArgumentKind::buffer;
        argument.in_constant_memory = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
        argument.written = space == CL_KERNEL_ARG_ADDRESS_GLOBAL;
    }
    if (argument.kind == ArgumentKind::image || argument.kind == ArgumentKind::sampler) return argument;
    if (const auto layout = builtin_layout(trim(replace_all(argument.type, "*", "")))) {
        argument.layout = *layout;
    } else {
        argument.kind = ArgumentKind::unsupported;
    }
    return argument;
}

Signature read_signature(const cl::Kernel& kernel, const cl::Device& device) {
    Signature signature{.name = kernel.getInfo<CL_KERNEL_FUNCTION_NAME>()};
    if (const auto required = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device); required[0] != 0)
        signature.required_local = Extent::of({required.begin(), required.end()});
    try {
        for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i)
            signature.arguments.push_back(read_argument(kernel, i));
    } catch (const cl::Error&) {
        // The analyzer's signature is the one in use wherever it has one.
        signature.arguments = {{.name = "?", .type = "unknown", .kind = ArgumentKind::unsupported}};
    }
    return signature;
}

KernelLimits read_limits(const cl::Kernel& kernel, const cl::Device& device) {
    return {.max_work_group_size = static_cast<i64>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device)),
            .preferred_multiple =
                static_cast<i64>(kernel.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device)),
            .static_local_bytes = static_cast<i64>(kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device)),
            .private_bytes = static_cast<i64>(kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device))};
}

fs::path kept_log_path(const Device& device, const std::string& source, const std::string& options) {
    const char* const cache = std::getenv("XDG_CACHE_HOME");
    const char* const home = std::getenv("HOME");
    const fs::path root =
        cache != nullptr ? fs::path(cache) : fs::path(home != nullptr ? home : "/nonexistent") / ".cache";
    const BlobId key = hash_bytes(join({device.name, device.driver_version, options, source}, "\n"));
    return root / "workgroup-explorer" / fmt::format("{:016x}.log", key);
}

}  // namespace

Programs::Entry Programs::compile(const std::string& source, const std::string& options) const {
    Entry entry;
    const cl::Program& program = entry.program = cl::Program(queue_.context, source);
    cl_device_id device = queue_.device();
    const cl_int status = clBuildProgram(program(), 1, &device, options.c_str(), nullptr, nullptr);
    entry.built.log = trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(queue_.device));
    if (status != CL_SUCCESS) {
        if (status != CL_BUILD_PROGRAM_FAILURE || entry.built.log.empty())
            entry.built.log += "\n" + error_text(cl::Error(status, "clBuildProgram"));
        return entry;
    }
    entry.built.succeeded = true;
    for (const std::string& name : split(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';')) {
        if (name.empty()) continue;
        const cl::Kernel& kernel = entry.kernels[name] = cl::Kernel(program, name.c_str());
        entry.built.kernels.push_back(read_signature(kernel, queue_.device));
        entry.built.limits[name] = read_limits(kernel, queue_.device);
    }
    if (queue_.description.architecture.starts_with("gfx")) {
        const std::vector<unsigned char> binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
        const std::string bytes(binary.begin(), binary.end());
        for (auto& [name, limits] : entry.built.limits) read_code_object(bytes, name, limits);
    }
    return entry;
}

/// NVIDIA logs registers only when it really compiles, so the first build's log is kept for its cached builds.
Programs::Entry Programs::compile_with_report(const std::string& source, const std::string& options) const {
    const std::string verbose = options + " -cl-nv-verbose";
    Entry entry = compile(source, verbose);
    if (entry.kernels.empty()) return entry;
    const fs::path kept = kept_log_path(queue_.description, source, options);
    try {
        std::error_code absent;
        if (!has_compiler_report(entry.built.log) && fs::exists(kept, absent)) {
            entry.built.log = read_file(kept, 1 << 24);
        } else {
            if (!has_compiler_report(entry.built.log)) {
                const auto unique = std::chrono::system_clock::now().time_since_epoch().count();
                entry.built.log =
                    compile(fmt::format("{}\n__constant long wgx_uncached = {};\n", source, unique), verbose).built.log;
            }
            fs::create_directories(kept.parent_path(), absent);
            write_file(kept, entry.built.log, Durability::cache);
        }
    } catch (const InputError&) {
        // Without a cache folder, the next run compiles again.
    }
    for (auto& [name, limits] : entry.built.limits) read_compiler_report(entry.built.log, name, limits);
    return entry;
}

void Programs::use_source(std::string source) {
    if (const BlobId id = hash_bytes(source); std::exchange(source_id_, id) == id) return;
    source_ = std::move(source);
    entries_.clear();
    build_seconds_ = 0;
}

Programs::Entry& Programs::entry(const Program& program) {
    if (const auto known = entries_.find(program); known != entries_.end()) return known->second;
    if (program.source != source_id_) use_source(server_.fetch(program.source));
    const std::string source = program.macros + source_ + program.appendix;
    const std::string options = trim(program.options + " -cl-kernel-arg-info");
    const Stopwatch building;
    Entry built = queue_.description.is_nvidia() ? compile_with_report(source, options) : compile(source, options);
    build_seconds_ = building.seconds();
    return entries_[program] = std::move(built);
}

Prepared Programs::prepare(const Prepare& request) {
    const Deadline deadline(request.seconds);
    if (!request.source.empty()) use_source(request.source);
    if (request.programs.at(0).source != source_id_) return {};
    Prepare left{source_, request.programs, request.seconds};
    std::erase_if(left.programs, [&](const Program& each) { return entries_.contains(each); });
    std::atomic<std::size_t> next = 0;
    std::future<void> elsewhere;
    for (std::size_t i = next++; i < left.programs.size() && !deadline.has_passed(); i = next++) {
        if (!elsewhere.valid() && is_worth_sharing(queue_.description, build_seconds_))
            elsewhere = std::async(std::launch::async, [&, seconds = build_seconds_] {
                build_elsewhere(queue_.description, left, seconds, next);
            });
        entry(left.programs[i]);
    }
    next = left.programs.size();
    // The last few are still being built, and those before them can be read from the cache meanwhile.
    for (const Program& program : left.programs)
        if (!deadline.has_passed()) entry(program);
    return {};
}

Prepared Programs::specialise(const Specialise& request) {
    // A worker that has just been restarted does not have the source yet.
    entry(request.launches.at(0).program);
    specialise_elsewhere(queue_.description, source_, request);
    return {};
}

cl::Kernel& Programs::kernel(const Program& program, const std::string& name) {
    auto& kernels = entry(program).kernels;
    if (!kernels.contains(name)) throw Error(fmt::format("this build has no kernel {}", name));
    return kernels[name];
}

}  // namespace wgx
