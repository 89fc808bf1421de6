#pragma once

#include "core/memory/request.hpp"

namespace wgx {

/// Every memory operation of one work-group, in order. Evenly spaced addresses take one run, however many they are.
struct Recording {
    struct Run {
        /// The place of its site in the trace.
        std::int32_t site = 0;
        /// Runs of one operation are together, and share its number.
        std::int32_t operation = 0;
        std::int32_t first_item = 0;
        std::int32_t count = 0;
        i64 offset = 0;
        i64 stride = 0;
    };

    static constexpr i64 max_runs = 1 << 20;

    /// The runs' own bytes, which cross the protocol far faster than fields would.
    std::string packed;
    /// The group made more than `max_runs`, and the rest are left out.
    bool is_cut_short = false;

    WGX_FIELDS(packed, is_cut_short)

    i64 size() const { return static_cast<i64>(packed.size() / sizeof(Run)); }
    Run operator[](i64 index) const;
    /// `items` has each work-item's number within the group as its lane.
    void add_operation(int site, std::span<const LaneAccess> items);
    void renumber_sites(const std::vector<int>& new_places);
};

}  // namespace wgx
