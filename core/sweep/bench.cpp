#include "core/sweep/bench.hpp"

#include "core/experiment/build_log.hpp"

namespace wgx {
namespace {

template <class Request>
const auto& compile_once(std::map<Program, typename Request::Reply>& known, Helper& helper, const Request& request) {
    if (const auto found = known.find(request.program); found != known.end()) return found->second;
    typename Request::Reply reply;
    try {
        reply = helper.ask(request);
    } catch (const HelperLost& error) {
        reply.log = fmt::format("the compiler failed: {}", error.what());
    } catch (const RequestFailed& error) {
        reply.log = error.what();
    }
    return known[request.program] = std::move(reply);
}

}  // namespace

const Built& Bench::build(const Program& program) {
    return compile_once(built_, worker, Build{program});
}

const Inspected& Bench::inspect(const Program& program, const std::vector<Program>& upcoming) {
    if (upcoming.size() > 1) inspected_.erase(program);
    return compile_once(inspected_, analyzer, Inspect{program, device, upcoming});
}

std::optional<KernelUses> Bench::uses(const Program& program, const std::string& kernel) {
    try {
        return inspect(program).succeeded ? std::optional(analyzer.ask(FindUses{program, device, kernel}))
                                          : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

const std::vector<Signature>& Bench::signatures(const Program& program) {
    const Inspected& inspected = inspect(program);
    if (inspected.succeeded) return inspected.kernels;
    if (has_worker_ && build(program).succeeded) return build(program).kernels;
    // Clang's messages have the same form whatever the driver, so they are shown wherever they have a line.
    const std::vector<Finding> errors = build_errors(inspected.log);
    throw BuildError(errors[0].line || !has_worker_ ? errors : build_errors(build(program).log));
}

}  // namespace wgx
