#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "app/engine/engine.hpp"

namespace wgx {

/// Runs jobs one after another on a thread of its own, with an engine of its own, so that the window never waits.
class JobQueue {
public:
    /// Must not throw.
    using Job = std::function<void(Engine&, const std::stop_token&)>;

    JobQueue() : thread_([this](const std::stop_token& closing) { work(closing); }) {}

    /// Replaces any job of the same kind that has not started. The source that it gives stops this job.
    std::stop_source submit(const std::string& kind, Job job);

private:
    struct Entry {
        std::string kind;
        Job job;
        std::stop_source stop;
    };

    void work(const std::stop_token& closing);

    std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::deque<Entry> waiting_;
    std::jthread thread_;
};

}  // namespace wgx
