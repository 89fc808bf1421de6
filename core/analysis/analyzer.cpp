#include "core/analysis/analyzer.hpp"

#include "core/analysis/tracer.hpp"
#include "core/protocol/server.hpp"

namespace wgx {
namespace {

class Analyzer {
public:
    explicit Analyzer(Server& server) : server_(server) {}

    void handle(const Inspect& request) {
        const CompiledProgram& program = compiled(request.program, request.device).program;
        server_.send(Inspected{program.succeeded(), program.log(), program.signatures()});
    }

    void handle(const TraceLaunch& request) {
        Entry& entry = compiled(request.launch.program, request.device);
        const std::string& kernel = request.launch.kernel;
        server_.send(trace_launch(entry.kernel(kernel, Form::optimised), entry.kernel(kernel, Form::literal), request,
                                  data_of(request.launch)));
    }

    void handle(const Execute& request) {
        const KernelCode& kernel =
            compiled(request.launch.program, {})
                .kernel(request.launch.kernel, request.optimised ? Form::optimised : Form::literal);
        server_.send(execute_launch(kernel, request.launch, data_of(request.launch)));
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

    /// Fetches a launch's data files now, so that any thread can read them, and lets go of the last launch's.
    BlobSource data_of(const Launch& launch) {
        std::map<BlobId, Blob> wanted;
        for (const BoundArgument& argument : launch.arguments)
            if (const BlobId id = argument.contents.data; id != 0 && !wanted.contains(id))
                wanted[id] = data_.contains(id) ? data_[id] : std::make_shared<const std::string>(server_.fetch(id));
        data_ = std::move(wanted);
        return [this](BlobId id) { return data_.at(id); };
    }

    Entry& compiled(const Program& program, const std::optional<Device>& device) {
        if (program.source != source_id_) {
            source_ = server_.fetch(program.source);
            source_id_ = program.source;
            programs_.clear();
        }
        const std::pair key(program, device ? device->name : "");
        if (const auto known = programs_.find(key); known != programs_.end()) return known->second;
        return programs_.try_emplace(key, run_clang(program.macros + source_, program.options, device)).first->second;
    }

    Server& server_;
    BlobId source_id_ = 0;
    std::string source_;
    std::map<std::pair<Program, std::string>, Entry> programs_;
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
