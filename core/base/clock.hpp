#pragma once

#include <chrono>
#include <ctime>

namespace wgx {

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    double nanoseconds() const { return seconds() * 1e9; }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point start_ = Clock::now();
};

/// Counts the time that this process's threads have run, all added together.
class ProcessorStopwatch {
public:
    double nanoseconds() const { return 1e9 / CLOCKS_PER_SEC * static_cast<double>(std::clock() - start_); }

private:
    std::clock_t start_ = std::clock();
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
