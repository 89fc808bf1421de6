#include "core/report/trace_report.hpp"

#include "core/base/text.hpp"
#include "core/experiment/binder.hpp"

namespace wgx {
namespace {

Cell mean_cell(i64 total, i64 count) {
    return {fmt::format("{:.3g}", ratio(total, count)), ratio(total, count)};
}

std::string layout_text(const Site& site) {
    switch (site.pattern) {
        case Pattern::contiguous: return "neighbouring addresses";
        case Pattern::misaligned: return "neighbouring addresses, in runs that start or end between boundaries";
        case Pattern::broadcast: return "the same address";
        case Pattern::strided:
            return fmt::format("addresses {} bytes apart", std::abs(site.lane_stride_bytes.value_or(0)));
        default: return "scattered addresses";
    }
}

}  // namespace

std::string transfer_name(const Architecture& architecture) {
    return architecture.sector_bytes < architecture.line_bytes ? "sector" : "cache line";
}

std::string title_of(const Trace& trace) {
    return fmt::format("{}, local size {}", trace.kernel, to_string(Configuration{trace.local, trace.parameters}));
}

std::string method_of(const Trace& trace) {
    const Architecture& architecture = trace.architecture;
    return fmt::format("Modelled for {}, {}: {} lanes at a time, {}-byte {}s{}. Traced {} of {}{}.", architecture.name,
                       architecture.title, architecture.warp_size, architecture.sector_bytes,
                       transfer_name(architecture),
                       architecture.banks > 0 ? fmt::format(", {} banks", architecture.banks) : "", trace.groups_traced,
                       counted(group_counts(trace.global, trace.local).items(), "group"),
                       trace.complete ? "" : ", and part of another");
}

std::string explain(const Trace& trace, const Site& site) {
    const double lanes = ratio(site.active_lanes, site.requests);
    const double transfers = ratio(site.transfers, site.requests);
    const char* const verb = site.kind == AccessKind::load ? "read" : "write";
    const std::string what = lanes < 1.5
                                 ? fmt::format("Line {}: one work-item at a time {}s {}", site.line, verb, site.buffer)
                                 : fmt::format("Line {}: {:.0f} work-items {} {} at once, at {}", site.line, lanes,
                                               verb, site.buffer, layout_text(site));
    if (site.is_banked)
        return what + (site.excess_transfers() == 0
                           ? ". No two need the same bank, so there is no waiting."
                           : fmt::format(". They queue at the same banks: {:.3g} passes where {:.3g} would do.",
                                         transfers, ratio(site.ideal_transfers, site.requests)));
    const std::string cost = fmt::format(
        ". That {} {:.3g} {}{} of {} bytes", site.kind == AccessKind::load ? "fetches" : "touches", transfers,
        transfer_name(trace.architecture), site.transfers == site.requests ? "" : "s", trace.architecture.sector_bytes);
    if (site.excess_transfers() == 0) return what + cost + ", the fewest possible.";
    return what + cost +
           fmt::format(" where {:.3g} would do: {:.0f}% is wasted.", ratio(site.ideal_transfers, site.requests),
                       100 - 100 * ratio(site.bytes_used, site.bytes_fetched));
}

Table sites_table(const std::vector<const Trace*>& traces) {
    const bool several = traces.size() > 1;
    Table table{
        {{"kernel", several ? "Kernel" : ""},
         {"local", several ? "Local" : ""},
         {"architecture"},
         {"file"},
         {"line", "Line"},
         {"buffer", "Buffer"},
         {"space"},
         {"kind", "Access"},
         {"pattern", "Pattern", "How the addresses of one request lie."},
         {"requests", "Requests", "One request is one instruction, run once by one warp."},
         {"sectors_per_request", "Sectors", "Blocks of memory that one request moves. Fewer is faster."},
         {"passes_per_request", "Passes", "Turns that one request takes at local memory's banks. Conflicts add turns."},
         {"bytes_used"},
         {"bytes_fetched"},
         {"used_percent", "Used", "The bytes asked for, of those fetched."},
         {"excess", "Excess", "Sectors or passes beyond the fewest possible, in all. The table is in this order."},
         {"lane_stride_bytes", "Stride", "Bytes from one work-item's address to the next one's."},
         {"active_lanes", "Lanes", "Work-items that take part in one request."}},
        {}};
    for (const Trace* const each : traces)
        for (const Site& site : each->sites) {
            const Trace& trace = *each;
            const Cell transfers = mean_cell(site.transfers, site.requests);
            const double used = 100 * ratio(site.bytes_used, site.bytes_fetched);
            table.rows.push_back({text_cell(trace.kernel),
                                  text_cell(to_string(trace.local)),
                                  text_cell(trace.architecture.name),
                                  text_cell(site.file),
                                  count_cell(site.line),
                                  text_cell(site.buffer),
                                  text_cell(name_of(site.space)),
                                  {name_of(site.space) + " " + name_of(site.kind), name_of(site.kind)},
                                  text_cell(name_of(site.pattern)),
                                  count_cell(site.requests),
                                  site.is_banked ? Cell{} : transfers,
                                  site.is_banked ? transfers : Cell{},
                                  count_cell(site.bytes_used),
                                  site.is_banked ? Cell{} : count_cell(site.bytes_fetched),
                                  site.is_banked ? Cell{} : Cell{fmt::format("{:.0f}%", used), used},
                                  count_cell(site.excess_transfers()),
                                  count_cell(site.lane_stride_bytes),
                                  mean_cell(site.active_lanes, site.requests)});
        }
    return table;
}

}  // namespace wgx
