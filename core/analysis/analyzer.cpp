#include "core/analysis/analyzer.hpp"

#include "core/analysis/compiled_program.hpp"
#include "core/protocol/server.hpp"

namespace wgx {
namespace {

class Analyzer {
public:
    explicit Analyzer(Server& server) : server_(server) {}

    void handle(const Inspect& request) {
        const CompiledProgram& program = compiled(request.program, request.device);
        server_.send(Inspected{program.succeeded(), program.log(), program.signatures()});
    }

    template <class Request>
    void handle(const Request& /*request*/) {
        throw Error("the analyzer does not take this request");
    }

private:
    CompiledProgram& compiled(const Program& program, const std::optional<Device>& device) {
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
    std::map<std::pair<Program, std::string>, CompiledProgram> programs_;
};

}  // namespace

void run_analyzer() {
    Server server;
    Analyzer analyzer(server);
    server.run(
        [&](const Message& message) { std::visit([&](const auto& request) { analyzer.handle(request); }, message); });
}

}  // namespace wgx
