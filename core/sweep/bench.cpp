#include "core/sweep/bench.hpp"

#include "core/experiment/source/build_log.hpp"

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

void Bench::build_ahead(const std::vector<Program>& programs, double seconds) {
    if (!will_launch || std::ranges::all_of(programs, [&](const Program& each) { return built_.contains(each); }))
        return;
    const std::pair delivery(programs[0].source, worker.generation());
    const bool is_known = std::exchange(delivered_source_, delivery) == delivery;
    worker.tell(
        Prepare{is_known ? "" : blobs.read(delivery.first, 0, std::numeric_limits<i64>::max()), programs, seconds});
}

void Bench::note(const Timed& timed) {
    has_compiled_ = has_compiled_ || timed.compiled;
    if (const auto fault = mode_.by_host_clock ? std::nullopt : clock_.add(timed.clock)) {
        timer_fault_ = *fault;
        mode_.by_host_clock = true;
        throw TimerDistrusted();
    }
}

Checked Bench::check(Check request, double timeout_seconds) {
    request.mode = mode_;
    Checked checked = worker.ask(request, timeout_seconds);
    note(checked.timed);
    return checked;
}

Timed Bench::time(Time request, double timeout_seconds) {
    request.mode = mode_;
    Timed timed = worker.ask(request, timeout_seconds);
    note(timed);
    return timed;
}

const Inspected& Bench::inspect(const Program& program, const std::vector<Program>& upcoming) {
    if (upcoming.size() > 1) inspected_.erase(program);
    return compile_once(inspected_, analyzer, Inspect{program, device, upcoming});
}

const std::optional<KernelUses>& Bench::uses(const Program& program, const std::string& kernel) {
    const auto [entry, is_new] = uses_.try_emplace({program, kernel});
    try {
        if (is_new && inspect(program).succeeded) entry->second = analyzer.ask(FindUses{program, device, kernel});
    } catch (const Error&) {
        entry->second.reset();
    }
    return entry->second;
}

const std::vector<Signature>& Bench::signatures(const Program& program) {
    const Inspected& inspected = inspect(program);
    if (inspected.succeeded) return inspected.kernels;
    if (has_worker && build(program).succeeded) return build(program).kernels;
    // Clang's messages have the same form whatever the driver, so they are shown wherever they have a line.
    const std::vector<Finding> errors = build_errors(inspected.log);
    throw BuildError(errors[0].line || !has_worker ? errors : build_errors(build(program).log));
}

}  // namespace wgx
