#include "core/protocol/server.hpp"

#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

namespace wgx {
namespace {

/// Takes along any compiler that it has started.
[[noreturn]] void leave() {
    if (::getpgrp() == ::getpid()) ::kill(0, SIGKILL);
    ::_exit(0);
}

}  // namespace

Server::Server()
    : requests_(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)), replies_(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
    // A full pipe that cannot block drops the rest, which caps what a kernel can print.
    Pipe printing = open_pipe();
    make_non_blocking(printing.reader);
    make_non_blocking(printing.writer);
    ::dup2(printing.writer.get(), STDOUT_FILENO);
    printed_ = std::move(printing.reader);

    // A crash is an expected result here, and a core file of the buffers would be large and slow.
    const rlimit no_core{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core);

    std::thread([descriptor = requests_.get()] {
        pollfd hang_up{descriptor, POLLRDHUP, 0};
        while (::poll(&hang_up, 1, -1) <= 0) {
        }
        leave();
    }).detach();
    send(Hello{});
}

void Server::run(const std::function<void(const Message&)>& handle) {
    for (;;) {
        try {
            handle(decode(receive()));
        } catch (const RequestFailed& error) {
            send(Failure{error.kind, error.what()});
        } catch (const InputError& error) {
            send(Failure{FailureKind::input, error.what()});
        } catch (const std::exception& error) {
            send(Failure{FailureKind::general, error.what()});
        }
    }
}

void Server::send(const Message& message) {
    const std::string body = encode(message);
    if (!write_all(replies_.get(), frame_header(body.size()) + body)) leave();
}

std::string Server::receive() {
    for (;;) {
        if (auto frame = take_frame(received_)) return std::move(*frame);
        if (!read_available(requests_, received_)) leave();
    }
}

std::string Server::fetch(BlobId id, i64 offset, i64 length) {
    const std::scoped_lock lock(fetching_);
    send(NeedBlob{id, offset, length});
    return receive();
}

BlobSource Server::source_of(const Contents& contents) {
    // Each part of a transposed matrix draws on all of the file.
    const auto whole = contents.data != 0 && contents.transposed_rows > 0
                           ? std::make_shared<const std::string>(fetch(contents.data))
                           : nullptr;
    return [this, whole](BlobId id, i64 offset, std::span<std::byte> out) {
        auto* const to = reinterpret_cast<char*>(out.data());
        whole ? whole->copy(to, out.size(), offset) : fetch(id, offset, std::ssize(out)).copy(to, out.size());
    };
}

std::string Server::take_printed() {
    static_cast<void>(std::fflush(stdout));
    std::clearerr(stdout);
    std::string text;
    read_available(printed_, text);
    return text;
}

}  // namespace wgx
