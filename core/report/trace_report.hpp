#pragma once

#include "core/memory/trace.hpp"
#include "core/report/table.hpp"

namespace wgx {

/// What part of a recording a picture shows.
struct TraceFocus {
    enum class View : std::uint8_t { map, lanes, banks };
    friend constexpr auto enum_names(View /*tag*/) { return std::array{"map", "lanes", "banks"}; }

    View view = View::map;
    /// Empty for the buffer of the worst access.
    std::string buffer;
    /// -1 for the whole group.
    i64 warp = 0;
    /// Only the warp's first four work-items, as in the pencil-and-paper exercise.
    bool four_items = false;
    /// The last operation shown. Nothing for the first few.
    std::optional<i64> step;
    /// 0 for a cache line, and -1 for the matrix's pitch as the addresses show it.
    i64 row_bytes = 0;

    WGX_FIELDS(view, buffer, warp, four_items, step, row_bytes)
    bool operator==(const TraceFocus&) const = default;
};

/// One trace, or several to compare.
struct TraceReport {
    std::vector<Trace> traces;
    TraceFocus focus;
    WGX_FIELDS(traces, focus)

    std::vector<const Trace*> all() const {
        std::vector<const Trace*> pointers;
        pointers.reserve(traces.size());
        for (const Trace& trace : traces) pointers.push_back(&trace);
        return pointers;
    }
};

/// "rms_row, local size 256".
std::string title_of(const Trace& trace);

/// Which model was used, and on how much of the launch.
std::string method_of(const Trace& trace);

/// What an access costs and why, for someone who has not heard of coalescing.
std::string explain(const Trace& trace, const Site& site);

/// What one transfer is called there: "sector" or "cache line".
std::string transfer_name(const Architecture& architecture);

/// A row for each site of each trace, in order.
Table sites_table(const std::vector<const Trace*>& traces);

}  // namespace wgx
