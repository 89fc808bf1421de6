#include "app/gui/session/job_queue.hpp"

namespace wgx {

std::stop_source JobQueue::submit(const std::string& kind, Job job) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(waiting_, [&](const Entry& entry) { return entry.kind == kind; });
    waiting_.push_back({kind, std::move(job)});
    arrived_.notify_one();
    return waiting_.back().stop;
}

void JobQueue::work(const std::stop_token& closing) {
    Engine engine;
    for (;;) {
        std::unique_lock lock(mutex_);
        if (!arrived_.wait(lock, closing, [&] { return !waiting_.empty(); })) return;
        const Entry entry = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        const std::stop_callback stop_on_closing(closing, [&] { entry.stop.request_stop(); });
        entry.job(engine, entry.stop.get_token());
    }
}

}  // namespace wgx
