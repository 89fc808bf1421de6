#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "core/base/checked.hpp"

namespace wgx {

inline std::size_t core_count() {
    static const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
    return cores;
}

/// Calls `work` with each index below `count`, on up to a thread a core. Rethrows what any call throws.
template <class Work>
void parallel_for(std::size_t count, const Work& work, std::size_t most_threads = core_count()) {
    std::atomic<std::size_t> next = 0;
    const auto take_work = [&] {
        for (std::size_t index = next++; index < count; index = next++) work(index);
    };
    std::vector<std::future<void>> helpers;
    for (std::size_t i = 1; i < std::min({count, most_threads, core_count()}); ++i)
        helpers.push_back(std::async(std::launch::async, take_work));
    take_work();
    for (auto& helper : helpers) helper.get();
}

inline constexpr i64 bytes_worth_a_thread = 1 << 20;

/// Calls `work(start, count)` for consecutive shares of a span of memory, each a whole number of `unit` bytes.
template <class Work>
void parallel_for_bytes(i64 bytes, const Work& work, i64 unit = 1) {
    const i64 share = round_up(std::max(bytes_worth_a_thread, bytes / static_cast<i64>(4 * core_count())), unit);
    parallel_for(ceil_div(bytes, share), [&](std::size_t part) {
        const i64 start = static_cast<i64>(part) * share;
        work(start, std::min(share, bytes - start));
    });
}

}  // namespace wgx
