#pragma once

#include <bitset>

#include "core/analysis/run/machine.hpp"

namespace wgx {

/// Counts how much of each buffer one group touches, and how often one of its work-items loads the same value.
class ReuseCounter {
public:
    void count(const Machine& machine, const Operation& operation, const AccessSite& site);
    std::vector<BufferTraffic> traffic() const;

private:
    /// A set of byte offsets.
    class Marks {
    public:
        /// Says whether it is new.
        bool add(i64 offset) {
            auto mark = pages_.at(offset / page_bits, [](auto& /*page*/) {})[offset % page_bits];
            return !mark && (mark = true);
        }

    private:
        static constexpr i64 page_bits = 1024;
        PageTable<std::bitset<page_bits>> pages_;
    };

    struct Tally {
        BufferTraffic traffic;
        Marks loaded;
        Marks stored;
        Marks loaded_by_item;
        std::optional<int> followed_lane;
    };

    std::map<std::size_t, Tally> tallies_;
};

}  // namespace wgx
