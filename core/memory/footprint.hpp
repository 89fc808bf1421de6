#pragma once

#include "core/memory/trace.hpp"

namespace wgx {

/// What some work-items of a recorded group do to one buffer, operation by operation, indexed for drawing.
class Footprint {
public:
    struct Operation {
        int site = 0;
        /// Its range in the accesses.
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    Footprint() = default;
    Footprint(const Trace& trace, const std::string& buffer, i64 first_item, i64 item_count);

    const std::vector<Operation>& operations() const { return operations_; }
    /// Each has a work-item's number in the group as its lane.
    std::span<const LaneAccess> accesses(i64 operation) const;

    /// Every offset that is touched, ascending.
    const std::vector<i64>& offsets() const { return offsets_; }
    /// For each of those, the last operation up to `step` to touch it, or -1.
    std::vector<int> latest_operations(i64 step) const;

    /// The first operation by which `count` different sets of addresses have been touched.
    i64 step_showing(int count) const;

    /// The bytes in a row of the matrix that the addresses suggest, if they suggest one.
    std::optional<i64> pitch(i64 element_bytes) const;

private:
    std::vector<Operation> operations_;
    std::vector<LaneAccess> accesses_;
    std::vector<i64> offsets_;
    /// For each access, its place in `offsets_`.
    std::vector<std::uint32_t> places_;
};

}  // namespace wgx
