#include "core/base/process.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <memory>
#include <mutex>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"

namespace wgx {
namespace {

constexpr std::size_t kept_error_bytes = 1U << 17U;

/// A killed GPU process can take a second to go, so each is reaped when a later one ends.
void reap_later(pid_t pid) {
    static std::mutex mutex;
    static std::vector<pid_t> dying;
    const std::scoped_lock lock(mutex);
    dying.push_back(pid);
    std::erase_if(dying, [](pid_t each) { return ::waitpid(each, nullptr, WNOHANG) != 0; });
}

int wait_for(pid_t pid) {
    int status = 0;
    while (::waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

pid_t spawn(std::vector<std::string> words, const posix_spawn_file_actions_t* actions, bool own_group) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | (own_group ? POSIX_SPAWN_SETPGROUP : 0));
    std::vector<char*> argv;
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    pid_t pid = -1;
    const int failure = ::posix_spawnp(&pid, argv[0], actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    if (failure != 0) throw Error(fmt::format("cannot start {}: {}", words[0], std::strerror(failure)));
    return pid;
}

}  // namespace

int run_attached(const std::vector<std::string>& command, const std::vector<std::string>& variables,
                 const std::stop_token& stop) {
    // The shell in the middle keeps env from taking a program's name with an equals sign for a variable.
    std::vector<std::string> words{"env"};
    words.insert(words.end(), variables.begin(), variables.end());
    words.insert(words.end(), {"sh", "-c", R"(exec "$@")", "wgx"});
    words.insert(words.end(), command.begin(), command.end());
    const pid_t pid = spawn(words, nullptr, false);
    const std::stop_callback ending(stop, [pid] { ::kill(pid, SIGTERM); });
    const int status = wait_for(pid);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

Filtered run_filter(const std::vector<std::string>& command, std::string_view input, double seconds) {
    for (int attempt = 1;; ++attempt) {
        Process process(command, false);
        process.send(input);
        process.close_input_when_sent();
        const Deadline deadline(seconds);
        while (process.exchange(std::chrono::milliseconds(250)) && !process.is_frozen())
            if (deadline.has_passed()) return {.failure = fmt::format("no result in {:g} s", seconds)};
        if (const Ending ending = process.finish(); !ending.was_disturbed || attempt == attempts_when_disturbed)
            return {std::move(process.output), std::move(process.errors), ending.text};
    }
}

Process::Process(const std::vector<std::string>& command, bool own_group) : own_group_(own_group) {
    // A socket, unlike a pipe, can be written to without SIGPIPE once the child is dead.
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw Error("cannot open a socket pair: " + last_system_error());
    input_ = Descriptor(ends[0]);
    const Descriptor child_input(ends[1]);
    Pipe out = open_pipe();
    Pipe err = open_pipe();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, child_input.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out.writer.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err.writer.get(), STDERR_FILENO);
    const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> cleanup(
        &actions, posix_spawn_file_actions_destroy);
    pid_ = spawn(command, &actions, own_group);

    output_ = std::move(out.reader);
    errors_ = std::move(err.reader);
    make_non_blocking(output_);
    make_non_blocking(errors_);
}

Process::~Process() {
    if (pid_ < 0) return;
    kill();
    reap_later(pid_);
}

void Process::kill() const {
    ::kill(own_group_ ? -pid_ : pid_, SIGKILL);
}

void Process::write_some() {
    if (!unsent_.empty()) {
        const auto count =
            ::send(input_.get(), unsent_.data() + sent_, unsent_.size() - sent_, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count > 0) sent_ += count;
        if (sent_ == unsent_.size() || (count < 0 && errno != EAGAIN && errno != EINTR)) {
            unsent_ = {};
            sent_ = 0;
        }
    }
    if (unsent_.empty() && close_when_sent_) input_ = Descriptor();
}

void Process::read_errors() {
    if (errors_ && !read_available(errors_, errors)) errors_ = Descriptor();
    if (errors.size() > 2 * kept_error_bytes) errors.erase(kept_error_bytes, errors.size() - 2 * kept_error_bytes);
}

bool Process::exchange(std::chrono::milliseconds patience) {
    write_some();
    std::array<pollfd, 3> streams{
        {{output_.get(), POLLIN, 0}, {errors_.get(), POLLIN, 0}, {unsent_.empty() ? -1 : input_.get(), POLLOUT, 0}}};
    ::poll(streams.data(), streams.size(), static_cast<int>(patience.count()));
    if (streams[1].revents != 0) read_errors();
    return streams[0].revents == 0 || read_available(output_, output);
}

bool Process::is_frozen() const {
    siginfo_t change{};
    return ::waitid(P_PID, pid_, &change, WSTOPPED | WNOHANG | WNOWAIT) == 0 && change.si_pid != 0;
}

void Process::thaw_children() const {
    if (own_group_) ::kill(-pid_, SIGCONT);
}

Ending Process::finish() {
    kill();
    const int status = wait_for(std::exchange(pid_, -1));
    read_errors();
    if (!WIFSIGNALED(status))
        return {WEXITSTATUS(status) == 0 ? "" : fmt::format("exit status {}", WEXITSTATUS(status))};
    const int signal = WTERMSIG(status);
    return {fmt::format("signal {} ({})", signal, ::strsignal(signal)),
            signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP};
}

}  // namespace wgx
