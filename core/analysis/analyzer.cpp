#include "core/analysis/analyzer.hpp"

#include <malloc.h>
#include <set>

#include "core/analysis/run/screening.hpp"
#include "core/analysis/run/tracer.hpp"
#include "core/analysis/uses/uses.hpp"
#include "core/base/parallel.hpp"
#include "core/protocol/server.hpp"

namespace wgx {
namespace {

class Analyzer {
public:
    explicit Analyzer(Server& server) : server_(server) {}

    void handle(const Inspect& request) {
        std::vector<Program> programs = request.upcoming;
        if (programs.empty()) programs.push_back(request.program);
        compile_all(programs, request.device);
        const CompiledProgram& program = compiled(request.program, request.device).program;
        server_.send(Inspected{program.succeeded(), program.log(), program.signatures()});
    }

    /// The device is not known yet, so this is of use only for a source that does not care.
    void handle(const Prepare& request) {
        use_source(request.source);
        if (programs_.empty() && is_device_neutral(source_)) {
            Entry& first = compiled(request.programs.at(0), {});
            if (first.program.succeeded()) compile_all(request.programs, {});
            // The first optimisation is the slowest, and would otherwise come when the user is waiting for advice.
            if (const auto& kernels = first.program.signatures(); kernels.size() == 1)
                first.kernel(kernels[0].name, Form::optimised);
        }
        server_.send(Prepared{});
    }

    void handle(const FindUses& request) {
        server_.send(find_uses(compiled(request.program, request.device).kernel(request.kernel, Form::literal)));
    }

    void handle(const Screen& request) {
        std::vector<Entry*> entries;
        std::map<Entry*, std::set<std::string>> wanted;
        for (const ScreenedLaunch& each : request.launches)
            wanted[entries.emplace_back(&compiled(each.launch.program, request.device))].insert(each.launch.kernel);
        // Each program has an LLVM context of its own, so they can be lowered side by side.
        const std::vector<std::pair<Entry*, std::set<std::string>>> programs(wanted.begin(), wanted.end());
        parallel_for(programs.size(), [&](std::size_t i) {
            auto& [entry, kernels] = programs[i];
            for (const std::string& name : kernels)
                entry->see_groups[name] = sees_groups(entry->kernel(name, Form::literal));
        });
        const i64 sub_group_size = request.device ? request.device->warp_size.value_or(32) : 32;
        ScreenedLaunches reply{std::vector<Screened>(entries.size())};
        parallel_for(entries.size(), [&](std::size_t i) {
            const std::string& name = request.launches[i].launch.kernel;
            reply.launches[i] =
                screen_launch(entries[i]->kernels.at({name, Form::literal}), entries[i]->see_groups.at(name),
                              request.launches[i], sub_group_size, data_);
        });
        server_.send(reply);
    }

    void handle(const TraceLaunch& request) {
        Entry& entry = compiled(request.launch.program, request.device);
        const std::string& kernel = request.launch.kernel;
        server_.send(
            trace_launch(entry.kernel(kernel, Form::optimised), entry.kernel(kernel, Form::literal), request, data_));
    }

    void handle(const Execute& request) {
        const KernelCode& kernel =
            compiled(request.launch.program, {})
                .kernel(request.launch.kernel, request.optimised ? Form::optimised : Form::literal);
        server_.send(execute_launch(kernel, request.launch, data_));
    }

    template <class Request>
    void handle(const Request& /*request*/) {
        throw Error("the analyzer does not take this request");
    }

private:
    struct Entry {
        explicit Entry(const ClangOutput& output) : program(output) {}

        KernelCode& kernel(const std::string& name, Form form) {
            return kernels.try_emplace({name, form}, program, name, form).first->second;
        }

        CompiledProgram program;
        std::map<std::pair<std::string, Form>, KernelCode> kernels;
        std::map<std::string, bool> see_groups;
    };

    /// The interpreter reads a few bytes at a time from any thread, so the blocks round them are fetched and kept.
    void read_data(BlobId id, i64 offset, std::span<std::byte> out) {
        constexpr i64 block_bytes = 1 << 15;
        constexpr std::size_t most_blocks = 2048;
        const std::scoped_lock lock(blocks_mutex_);
        while (!out.empty()) {
            if (blocks_.size() == most_blocks) blocks_.clear();
            const i64 within = offset % block_bytes;
            std::string& block = blocks_[{id, offset - within}];
            if (block.empty()) block = server_.fetch(id, offset - within, block_bytes);
            const auto length = block.copy(reinterpret_cast<char*>(out.data()), out.size(), within);
            out = out.subspan(length);
            offset += static_cast<i64>(length);
        }
    }

    void use_source(std::string source) {
        if (const BlobId id = hash_bytes(source); std::exchange(source_id_, id) == id) return;
        source_ = std::move(source);
        programs_.clear();
    }

    /// Builds for another device are let go, but for those made for none that hold for this one too.
    void use_device(const std::optional<Device>& device) {
        const std::string name = device ? device->name : "";
        if (name == device_name_) return;
        const bool may_hold =
            device_name_.empty() && device->has_extension("cl_khr_fp64") && is_device_neutral(source_);
        std::erase_if(programs_, [&](const auto& entry) {
            return !may_hold || !entry.second->program.succeeded() || !is_device_neutral(entry.first.macros);
        });
        device_name_ = name;
    }

    /// The programs are all of one source, with one set of options.
    void compile_all(std::vector<Program> programs, const std::optional<Device>& device) {
        if (programs.at(0).source != source_id_) use_source(server_.fetch(programs[0].source));
        use_device(device);
        std::erase_if(programs, [&](const Program& each) { return programs_.contains(each); });
        std::vector<std::unique_ptr<Entry>> entries(programs.size());
        const i64 share = std::clamp<i64>(ceil_div(std::ssize(programs), static_cast<i64>(core_count())), 1,
                                          source_.size() < (1U << 18U) ? 32 : 1);
        parallel_for(ceil_div(std::ssize(programs), share), [&](std::size_t part) {
            std::size_t next = part * share;
            std::vector<std::string> sources;
            for (std::size_t i = next; i < std::min(next + share, programs.size()); ++i)
                sources.push_back(programs[i].macros + source_);
            for (const ClangOutput& output : run_clang_on_each(sources, programs[0].options, device))
                entries[next++] = std::make_unique<Entry>(output);
        });
        for (std::size_t i = 0; i < programs.size(); ++i) programs_[programs[i]] = std::move(entries[i]);
    }

    Entry& compiled(const Program& program, const std::optional<Device>& device) {
        compile_all({program}, device);
        return *programs_.at(program);
    }

    Server& server_;
    BlobId source_id_ = 0;
    std::string device_name_;
    std::string source_;
    std::map<Program, std::unique_ptr<Entry>> programs_;
    std::mutex blocks_mutex_;
    std::map<std::pair<BlobId, i64>, std::string> blocks_;
    BlobSource data_ = std::bind_front(&Analyzer::read_data, this);
};

}  // namespace

void run_analyzer() {
    // Each screened launch makes and drops megabytes. Getting them back from the system costs more than the screening.
    ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 64 << 20);
    ::mallopt(M_TOP_PAD, 4 << 20);
    Server server;
    Analyzer analyzer(server);
    server.run(
        [&](const Message& message) { std::visit([&](const auto& request) { analyzer.handle(request); }, message); });
}

}  // namespace wgx
