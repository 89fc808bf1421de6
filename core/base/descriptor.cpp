#include "core/base/descriptor.hpp"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <system_error>
#include <unistd.h>

#include "core/base/error.hpp"

namespace wgx {

Descriptor::~Descriptor() {
    if (number_ >= 0) ::close(number_);
}

Pipe open_pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot open a pipe: " + last_system_error());
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void make_non_blocking(const Descriptor& descriptor) {
    ::fcntl(descriptor.get(), F_SETFL, O_NONBLOCK);
}

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto count = ::write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) bytes.remove_prefix(count);
    }
    return true;
}

bool read_available(const Descriptor& descriptor, std::string& into) {
    std::array<char, 1U << 16U> block;  // NOLINT(*-member-init): read() fills it
    const auto count = ::read(descriptor.get(), block.data(), block.size());
    if (count > 0) into.append(block.data(), count);
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

std::string last_system_error() {
    return std::generic_category().message(errno);
}

}  // namespace wgx
