#pragma once

#include <chrono>

namespace wgx {

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    double nanoseconds() const { return seconds() * 1e9; }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point start_ = Clock::now();
};

class Deadline {
public:
    explicit Deadline(double seconds) : seconds_(seconds) {}

    double seconds_left() const { return seconds_ - since_.seconds(); }
    bool has_passed() const { return seconds_left() <= 0; }

private:
    double seconds_;
    Stopwatch since_;
};

}  // namespace wgx
