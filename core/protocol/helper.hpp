#pragma once

#include <functional>

#include "core/protocol/message.hpp"

namespace wgx {

/// A helper process died, or outran its time and was killed. The next request starts another.
class HelperLost : public Error {
public:
    enum class Cause : std::uint8_t { crashed, timed_out, disturbed };

    HelperLost(Cause why, const std::string& message) : Error(message), cause(why) {}

    Cause cause;
};

/// The front end's view of a helper.
class Helper {
public:
    Helper() = default;
    Helper(const Helper&) = delete;
    Helper& operator=(const Helper&) = delete;
    virtual ~Helper() = default;

    /// `launch_seconds` limits the time from the helper's `Started` to its reply.
    /// Throws HelperLost, RequestFailed, InputError or Cancelled.
    template <class Request>
    typename Request::Reply ask(const Request& request, double launch_seconds = 0) {
        Message reply = exchange(request, launch_seconds);
        if (auto* const wanted = std::get_if<typename Request::Reply>(&reply)) return std::move(*wanted);
        const auto* const failure = std::get_if<Failure>(&reply);
        if (failure == nullptr) throw Error("a helper gave the wrong kind of reply");
        if (failure->kind == FailureKind::input) throw InputError("{}", failure->message);
        if (failure->kind == FailureKind::device_fault) discard();
        throw RequestFailed(failure->kind, failure->message);
    }

    /// Sends a request whose outcome does not matter, and goes on at once. The next `ask` waits for it first.
    virtual void tell(const Message& request) = 0;

    /// Ends the process, as its memory can no longer be trusted.
    virtual void discard() = 0;

    /// Changes whenever a process ends, and what it kept is lost.
    virtual u64 generation() const = 0;

    /// Is called now and then during a slow request.
    std::function<void()> while_waiting;

private:
    virtual Message exchange(const Message& request, double launch_seconds) = 0;
};

}  // namespace wgx
