#include "core/analysis/analyzer.hpp"

#include "core/analysis/screening.hpp"
#include "core/analysis/tracer.hpp"
#include "core/analysis/uses.hpp"
#include "core/base/parallel.hpp"
#include "core/protocol/server.hpp"

namespace wgx {
namespace {

class Analyzer {
public:
    explicit Analyzer(Server& server) : server_(server) {}

    void handle(const Inspect& request) {
        std::vector<Program> programs = request.upcoming;
        programs.push_back(request.program);
        compile_all(programs, request.device);
        const CompiledProgram& program = compiled(request.program, request.device).program;
        server_.send(Inspected{program.succeeded(), program.log(), program.signatures()});
    }

    void handle(const FindUses& request) {
        server_.send(find_uses(compiled(request.program, request.device).kernel(request.kernel, Form::literal)));
    }

    void handle(const Screen& request) {
        std::vector<const Launch*> launches;
        std::vector<const KernelCode*> kernels;
        std::map<const KernelCode*, bool> see_groups;
        for (const ScreenedLaunch& each : request.launches) {
            launches.push_back(&each.launch);
            kernels.push_back(&compiled(each.launch.program, request.device).kernel(each.launch.kernel, Form::literal));
            if (!see_groups.contains(kernels.back())) see_groups[kernels.back()] = sees_groups(*kernels.back());
        }
        const BlobSource data = data_of(launches);
        const i64 sub_group_size = request.device ? request.device->warp_size.value_or(32) : 32;
        ScreenedLaunches reply{std::vector<Screened>(launches.size())};
        parallel_for(launches.size(), [&](std::size_t i) {
            reply.launches[i] =
                screen_launch(*kernels[i], see_groups.at(kernels[i]), request.launches[i], sub_group_size, data);
        });
        server_.send(reply);
    }

    void handle(const TraceLaunch& request) {
        Entry& entry = compiled(request.launch.program, request.device);
        const std::string& kernel = request.launch.kernel;
        server_.send(trace_launch(entry.kernel(kernel, Form::optimised), entry.kernel(kernel, Form::literal), request,
                                  data_of({&request.launch})));
    }

    void handle(const Execute& request) {
        const KernelCode& kernel =
            compiled(request.launch.program, {})
                .kernel(request.launch.kernel, request.optimised ? Form::optimised : Form::literal);
        server_.send(execute_launch(kernel, request.launch, data_of({&request.launch})));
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

    /// Fetches the launches' data files now, so that any thread can read them, and lets go of any others.
    BlobSource data_of(const std::vector<const Launch*>& launches) {
        std::map<BlobId, Blob> wanted;
        for (const Launch* const launch : launches)
            for (const BoundArgument& argument : launch->arguments)
                if (const BlobId id = argument.contents.data; id != 0 && !wanted.contains(id))
                    wanted[id] =
                        data_.contains(id) ? data_[id] : std::make_shared<const std::string>(server_.fetch(id));
        data_ = std::move(wanted);
        return [this](BlobId id) { return data_.at(id); };
    }

    /// The programs are all of one source. Builds of another source, or for another device, are let go.
    void compile_all(std::vector<Program> programs, const std::optional<Device>& device) {
        if (const std::pair target(programs.at(0).source, device ? device->name : ""); target != target_) {
            source_ = server_.fetch(target.first);
            target_ = target;
            programs_.clear();
        }
        std::erase_if(programs, [&](const Program& each) { return programs_.contains(each); });
        std::vector<std::unique_ptr<Entry>> entries(programs.size());
        parallel_for(programs.size(), [&](std::size_t i) {
            entries[i] = std::make_unique<Entry>(run_clang(programs[i].macros + source_, programs[i].options, device));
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
    std::map<BlobId, Blob> data_;
};

}  // namespace

void run_analyzer() {
    Server server;
    Analyzer analyzer(server);
    server.run(
        [&](const Message& message) { std::visit([&](const auto& request) { analyzer.handle(request); }, message); });
}

}  // namespace wgx
