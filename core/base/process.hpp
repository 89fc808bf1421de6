#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <sys/types.h>
#include <vector>

#include "core/base/descriptor.hpp"

namespace wgx {

struct Ending {
    /// Such as "signal 11 (Segmentation fault)". Empty for an exit with status 0.
    std::string text;
    /// It was killed or frozen, which no fault of its own does. So its work is worth trying again.
    bool was_disturbed = false;
};

/// How often work is tried whose process keeps being disturbed, as it is when memory runs out.
inline constexpr int attempts_when_disturbed = 3;

/// A child process whose three standard streams are ours. No call blocks for longer than it is told to.
class Process {
public:
    /// `own_group` keeps the terminal's Ctrl-C from the child, and lets its children be killed with it.
    Process(const std::vector<std::string>& command, bool own_group);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    /// Kills the child without waiting for its driver's teardown.
    ~Process();

    /// Queues bytes for the child's input; `exchange` delivers them.
    void send(std::string_view bytes) { unsent_.append(bytes); }
    void close_input_when_sent() { close_when_sent_ = true; }

    /// Waits up to `patience` to move any bytes. Returns false once the child has closed its output.
    bool exchange(std::chrono::milliseconds patience);

    bool is_frozen() const;
    /// Resumes whatever it has started. One that was stopped just as it was spawned would hold it for ever, unseen.
    void thaw_children() const;

    /// Kills the child if it still runs, and waits.
    Ending finish();

    std::string output;
    /// The start and the end of the child's standard error.
    std::string errors;

private:
    void write_some();
    void read_errors();
    void kill() const;

    pid_t pid_ = -1;
    bool own_group_;
    bool close_when_sent_ = false;
    Descriptor input_;
    Descriptor output_;
    Descriptor errors_;
    std::string unsent_;
    std::size_t sent_ = 0;
};

struct Filtered {
    std::string output;
    std::string errors;
    /// As in Ending, or that it ran out of time.
    std::string failure;
};

/// Gives a program all of `input`, and waits for its end.
Filtered run_filter(const std::vector<std::string>& command, std::string_view input, double seconds);

/// Runs a program on our own standard streams, with these further "NAME=VALUE" variables. Stopping sends it SIGTERM.
/// Gives its exit status, or 128 and the signal that ended it.
int run_attached(const std::vector<std::string>& command, const std::vector<std::string>& variables,
                 const std::stop_token& stop);

}  // namespace wgx
