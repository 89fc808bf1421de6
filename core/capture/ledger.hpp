#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "core/base/extent.hpp"

namespace wgx {

/// What every process of a captured program counts, in one shared file. So it is whole however they end.
struct Ledger {
    /// One kernel at one pair of sizes; or, with no dimensions, at all of them.
    struct Entry {
        std::atomic<u64> key;
        std::array<char, 256> kernel;
        int dimensions;
        std::array<i64, 3> global;
        /// Zeros for the driver's choice.
        std::array<i64, 3> local;
        std::atomic<i64> launches;
        std::atomic<i64> timed_launches;
        std::atomic<i64> timed_ns;
        /// A process has taken on saving a launch.
        std::atomic<bool> is_claimed;
    };

    std::atomic<bool> layer_was_loaded;
    std::atomic<i64> saved_bytes;
    std::array<Entry, 16384> entries;

    /// Maps the file, making it if need be. It stays mapped until `release`. Throws Error.
    static Ledger& open(const std::string& folder);
    void release();

    /// Finds or adds. Null if the table is too full, which loses only a line of the listing.
    Entry* entry_for(const std::string& kernel, int dimensions, const std::array<i64, 3>& global,
                     const std::array<i64, 3>& local);
};

}  // namespace wgx
