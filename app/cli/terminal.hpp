#pragma once

#include <chrono>
#include <stop_token>

#include "core/sweep/sweep.hpp"

namespace wgx {

/// Makes Ctrl-C and SIGTERM a request to stop. A second one ends the program. Call it before starting any thread.
std::stop_token stop_on_interrupt();

/// Shows progress on standard error: in place on a terminal, and otherwise a line every few seconds.
class ProgressLine {
public:
    ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    void show(const Progress& progress);

private:
    bool in_place_;
    std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
};

/// `text` with the control characters that a terminal would obey replaced.
std::string printable(std::string text);

}  // namespace wgx
