#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace wgx {

/// Owns a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_;
};

struct Pipe {
    Descriptor reader;
    Descriptor writer;
};

Pipe open_pipe();
void make_non_blocking(const Descriptor& descriptor);

/// Blocks until all is written. On failure, returns false with errno set.
bool write_all(int descriptor, std::string_view bytes);

/// Appends what a non-blocking descriptor holds now. Returns false at its end.
bool read_available(const Descriptor& descriptor, std::string& into);

std::string last_system_error();

}  // namespace wgx
