#pragma once

#include <memory>
#include <stop_token>

#include "core/base/process.hpp"
#include "core/protocol/helper.hpp"
#include "core/protocol/remote.hpp"

namespace wgx {

/// Starts a helper when it is first needed, and again after it dies. A request is repeated if something else
/// killed or froze the helper.
class HelperProcess final : public Helper {
public:
    /// `role` is "worker" or "analyzer". With no `command`, it is the installed one.
    explicit HelperProcess(std::string role, std::vector<std::string> command = {})
        : role_(std::move(role)), command_(std::move(command)) {}

    /// Sets what the requests of the next job draw on, and what cancels them.
    void begin_job(const BlobStore& blobs, std::stop_token stop);

    /// Later processes are started through this, if it is not empty.
    void set_launcher(const std::string& launcher);

    /// Starts the process now, so that it loads while we do something else.
    void start();

    /// A request that every later process is sent first, to put it in the state of this one.
    void set_opening_request(std::optional<Message> request) { opening_request_ = std::move(request); }

    /// The same, except that this process has not had it yet either. It is sent only if something is asked.
    void defer_opening_request(Message request) {
        opening_request_ = std::move(request);
        needs_opening_ = true;
    }

    void tell(const Message& request) override;
    void discard() override;
    u64 generation() const override { return generation_; }

private:
    Message exchange(const Message& request, double launch_seconds) override;
    Message exchange_once(const Message& request, double launch_seconds);
    void send(const Message& request);
    void await_told();
    void connect();
    Message await_reply(double launch_seconds);
    void send_frame(std::string_view bytes);
    [[noreturn]] void report_death();

    std::string role_;
    std::vector<std::string> command_;
    std::string launcher_;
    std::unique_ptr<Process> process_;
    bool needs_opening_ = false;
    /// Requests whose replies are still to come, and will be ignored.
    int told_ = 0;
    u64 generation_ = 0;
    std::optional<Message> opening_request_;
    const BlobStore* blobs_ = nullptr;
    std::stop_token stop_;
};

/// The path of a private program, such as "worker".
std::string helper_path(const std::string& role);

}  // namespace wgx
