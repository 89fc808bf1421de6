#include "core/analysis/analyzer.hpp"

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

    void handle(const FindUses& request) {
        server_.send(find_uses(compiled(request.program, request.device).kernel(request.kernel, Form::literal)));
    }

    void handle(const Screen& request) {
        std::vector<const KernelCode*> kernels;
        std::map<const KernelCode*, bool> see_groups;
        for (const ScreenedLaunch& each : request.launches) {
            kernels.push_back(&compiled(each.launch.program, request.device).kernel(each.launch.kernel, Form::literal));
            if (!see_groups.contains(kernels.back())) see_groups[kernels.back()] = sees_groups(*kernels.back());
        }
        const i64 sub_group_size = request.device ? request.device->warp_size.value_or(32) : 32;
        ScreenedLaunches reply{std::vector<Screened>(kernels.size())};
        parallel_for(kernels.size(), [&](std::size_t i) {
            reply.launches[i] =
                screen_launch(*kernels[i], see_groups.at(kernels[i]), request.launches[i], sub_group_size, data_);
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

    /// The programs are all of one source, with one set of options. Builds of another source, or for another device,
    /// are let go.
    void compile_all(std::vector<Program> programs, const std::optional<Device>& device) {
        if (const std::pair target(programs.at(0).source, device ? device->name : ""); target != target_) {
            source_ = server_.fetch(target.first);
            target_ = target;
            programs_.clear();
        }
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
    std::pair<BlobId, std::string> target_;
    std::string source_;
    std::map<Program, std::unique_ptr<Entry>> programs_;
    std::mutex blocks_mutex_;
    std::map<std::pair<BlobId, i64>, std::string> blocks_;
    BlobSource data_ = std::bind_front(&Analyzer::read_data, this);
};

}  // namespace

void run_analyzer() {
    Server server;
    Analyzer analyzer(server);
    server.run(
        [&](const Message& message) { std::visit([&](const auto& request) { analyzer.handle(request); }, message); });
}

}  // namespace wgx
