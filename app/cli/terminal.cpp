#include "app/cli/terminal.hpp"

#include <algorithm>
#include <csignal>
#include <thread>
#include <unistd.h>

namespace wgx {

std::stop_token stop_on_interrupt() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    const std::stop_source source;
    std::thread([signals, source] {
        int received = 0;
        sigwait(&signals, &received);
        source.request_stop();
        // A signal sent to both a process and its group, as `timeout` does, arrives twice at once.
        const auto repeat_from = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
        while (sigwait(&signals, &received) != 0 || std::chrono::steady_clock::now() < repeat_from) {
        }
        ::_exit(128 + received);
    }).detach();
    return source.get_token();
}

ProgressLine::ProgressLine() : in_place_(::isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
    if (in_place_) static_cast<void>(std::fputs("\r\033[K", stderr));
}

void ProgressLine::show(const Progress& progress) {
    const auto now = std::chrono::steady_clock::now();
    if (!in_place_ && now - last_line_ < std::chrono::seconds(2)) return;
    last_line_ = now;
    fmt::print(stderr, "{}{:3.0f}% {:.70}{}", in_place_ ? "\r\033[K" : "", 100 * progress.fraction,
               printable(progress.activity), in_place_ ? "" : "\n");
}

std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return c >= 0 && c < ' ' && c != '\n' && c != '\t'; }, '?');
    return text;
}

}  // namespace wgx
