#include "core/protocol/helper_process.hpp"

#include <csignal>

#include "core/base/clock.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr std::chrono::milliseconds stop_check_interval{25};
constexpr double freeze_check_seconds = 0.25;
/// Far above any real build, fill or comparison; it is there so that a stuck driver cannot hang a script.
constexpr double preparation_seconds = 300;
/// Restoring buffers can happen inside a launch's time.
constexpr double launch_grace_seconds = 0.25;

std::string last_line_of(const std::string& text) {
    return split(trim(text), '\n').back().substr(0, 300);
}

/// With WGX_TIMELINE set, shows where a job's time goes.
void log_request(const std::string& role, const Message& request, const Stopwatch& waiting) {
    static const bool is_wanted = std::getenv("WGX_TIMELINE") != nullptr;
    static const Stopwatch since_first = waiting;
    if (is_wanted)
        fmt::print(stderr, "{:9.2f} ms  {:8} {:20} {:8.2f} ms\n", 1e3 * (since_first.seconds() - waiting.seconds()),
                   role, kind_of(request), 1e3 * waiting.seconds());
}

}  // namespace

std::string helper_path(const std::string& role) {
    return installed_path("libexec/workgroup-explorer/wgx-" + role).string();
}

void HelperProcess::begin_job(const BlobStore& blobs, std::stop_token stop) {
    blobs_ = &blobs;
    stop_ = std::move(stop);
}

void HelperProcess::start() {
    // One that died while idle is no fault of the next request.
    if (process_ && !process_->exchange({})) discard();
    if (process_) return;
    needs_opening_ = true;
    if (!launcher_.empty()) return connect();
    // A helper's own helpers stay in its group, so that they end with it.
    process_ =
        std::make_unique<Process>(command_.empty() ? std::vector{helper_path(role_)} : command_, command_.empty());
}

void HelperProcess::set_launcher(const std::string& launcher) {
    if (std::exchange(launcher_, launcher) != launcher) discard();
}

/// Nothing is sent until the worker has spoken, as the shell that starts it would read it. A queue may take any time.
void HelperProcess::connect() {
    // It stays in our process group, so that ssh can ask on the terminal for what it needs.
    auto process = std::make_unique<Process>(launcher_command(launcher_), false);
    if (!names_worker(launcher_)) process->send(worker_script(helper_path(role_)));
    const std::string hello = encode(Hello{});
    const std::string greeting = hello.substr(0, hello.size() - 1);
    while (process->output.find(greeting, sizeof(u64)) == std::string::npos) {
        if (stop_.stop_requested()) throw Cancelled();
        if (process->exchange(stop_check_interval)) continue;
        process->finish();
        throw ConnectionLost(
            fmt::format("'{}' did not start the worker: {}", launcher_, last_line_of(process->errors)));
    }
    // A login may print a banner first.
    process->output.erase(0, process->output.find(greeting, sizeof(u64)) - sizeof(u64));
    process_ = std::move(process);
}

void HelperProcess::discard() {
    process_.reset();
    told_ = 0;
    ++generation_;
}

void HelperProcess::send_frame(std::string_view bytes) {
    process_->send(frame_header(bytes.size()));
    process_->send(bytes);
}

void HelperProcess::report_death() {
    const Ending ending = process_->finish();
    const std::string last_words = last_line_of(process_->errors);
    if (!launcher_.empty() && !names_worker(launcher_) &&
        process_->errors.find(worker_death_notice) == std::string::npos)
        throw ConnectionLost(fmt::format("the connection through '{}' was lost{}{}", launcher_,
                                         last_words.empty() ? "" : ": ", last_words));
    // A launcher's shell reports a signal as 128 and its number.
    const auto was_sent = [&](int signal) {
        return last_words == fmt::format("{}{}", worker_death_notice, 128 + signal);
    };
    const bool was_disturbed = launcher_.empty() ? ending.was_disturbed : was_sent(SIGKILL) || was_sent(SIGTERM);
    throw HelperLost(was_disturbed ? HelperLost::Cause::disturbed : HelperLost::Cause::crashed,
                     fmt::format("the {} ended with {}{}{}", role_, ending.text.empty() ? "no reply" : ending.text,
                                 last_words.empty() ? "" : ": ", last_words));
}

void HelperProcess::send(const Message& request) {
    if (!process_) start();
    if (std::exchange(needs_opening_, false) && opening_request_) tell(*opening_request_);
    send_frame(encode(request));
}

void HelperProcess::tell(const Message& request) {
    send(request);
    ++told_;
    process_->exchange({});
}

void HelperProcess::await_told() {
    try {
        for (; told_ > 0; --told_) await_reply(0);
    } catch (const HelperLost&) {
        discard();
    }
}

Message HelperProcess::exchange(const Message& request, double launch_seconds) {
    for (int attempt = 1;; ++attempt) {
        try {
            return exchange_once(request, launch_seconds);
        } catch (const HelperLost& loss) {
            if (loss.cause != HelperLost::Cause::disturbed || attempt == attempts_when_disturbed) throw;
        }
    }
}

Message HelperProcess::exchange_once(const Message& request, double launch_seconds) {
    if (stop_.stop_requested()) throw Cancelled();
    try {
        await_told();
        send(request);
        process_->errors.clear();
        for (; told_ > 0; --told_) await_reply(0);
        const Stopwatch waiting;
        Message reply = await_reply(launch_seconds);
        log_request(role_, request, waiting);
        return reply;
    } catch (...) {
        // Its reply would be taken for the next request's.
        discard();
        throw;
    }
}

Message HelperProcess::await_reply(double launch_seconds) {
    Deadline deadline(preparation_seconds);
    Deadline next_look(freeze_check_seconds);
    for (;;) {
        while (const auto frame = take_frame(process_->output)) {
            Message message = decode(*frame);
            if (const auto* const hello = std::get_if<Hello>(&message)) {
                if (hello->version != protocol_version)
                    throw ConnectionLost(fmt::format("the {} speaks protocol {}, not {}; install matching versions",
                                                     role_, hello->version, protocol_version));
            } else if (const auto* const need = std::get_if<NeedBlob>(&message)) {
                send_frame(blobs_->read(need->id, need->offset, need->length));
            } else if (std::holds_alternative<Started>(message)) {
                deadline = Deadline(launch_seconds + launch_grace_seconds);
            } else if (std::holds_alternative<Finished>(message)) {
                deadline = Deadline(preparation_seconds);
            } else {
                return message;
            }
        }
        if (stop_.stop_requested()) throw Cancelled();
        if (while_waiting) while_waiting();
        if (next_look.has_passed() || deadline.has_passed()) {
            if (process_->is_frozen()) report_death();
            process_->thaw_children();
            next_look = Deadline(freeze_check_seconds);
        }
        if (deadline.has_passed()) {
            // Waits, since a kernel that is still running would spoil the next size's time.
            process_->finish();
            throw HelperLost(HelperLost::Cause::timed_out, fmt::format("the {} did not answer in time", role_));
        }
        if (!process_->exchange(stop_check_interval)) report_death();
    }
}

}  // namespace wgx
