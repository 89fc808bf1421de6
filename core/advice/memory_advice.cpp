#include "core/advice/memory_advice.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/advice/cost_model.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr double least_gain = 1.07;

using SiteTest = std::function<bool(const Site&)>;

Finding advice_at(const Site& site, std::string kind, std::string message, std::string remedy, double gain) {
    return {std::move(kind), std::move(message), site.file, site.line,
            site.buffer,     std::move(remedy),  gain,      GainBasis::estimated};
}

/// A run that merely starts between boundaries costs one more sector, which its neighbour's request then finds cached.
/// Likewise the halves of a sector that two wide parts of one element share.
bool is_wasteful(const Site& site) {
    if (!site.is_banked && site.width >= 16 && site.element_bytes > site.width &&
        site.transfers <= 2 * site.ideal_transfers)
        return false;
    return 2 * site.transfers >= 3 * site.ideal_transfers && site.pattern != Pattern::misaligned &&
           (site.is_banked || site.transfers >= 3 * site.requests);
}

double gain_from_ideal(const Trace& trace, const SiteTest& is_mended) {
    return total_cycles(trace, cycles_of) / total_cycles(trace, [&](const Site& each) {
               return is_mended(each) ? ideal_cycles_of(each) : cycles_of(each);
           });
}

/// The other axis along which neighbouring work-items are neighbours in memory too.
std::optional<int> adjacent_axis(const Site& site) {
    for (const int axis : {1, 2})
        if (std::abs(site.axis_stride_bytes[axis].value_or(0)) == site.element_bytes) return axis;
    return std::nullopt;
}

std::string coalescing_remedy(const Trace& trace, const Site& site) {
    const i64 stride = std::abs(site.axis_stride_bytes[0].value_or(site.lane_stride_bytes.value_or(0)));
    const std::string& name = site.buffer;
    if (site.element_bytes > site.width && stride == site.element_bytes)
        return fmt::format(
            "Store each member of {} in an array of its own, so that neighbouring work-items use neighbouring values.",
            name);
    const auto is_large = [&](const Site& each) {
        return each.space == Space::global && 4 * each.bytes_used >= site.bytes_used;
    };
    const auto runs_along_x = [&](const Site& each) {
        return is_large(each) && std::abs(each.axis_stride_bytes[0].value_or(0)) == each.element_bytes;
    };
    const bool some_run_across =
        std::ranges::any_of(trace.sites, [&](const Site& each) { return is_large(each) && adjacent_axis(each); });
    if (some_run_across && std::ranges::any_of(trace.sites, runs_along_x))
        return "The buffers run along different dimensions, so no shape suits them all. Pass a square tile through "
               "__local memory: fill it along one, wait at a barrier, and empty it along the other.";
    if (const auto axis = adjacent_axis(site))
        return fmt::format(
            "Swap dimensions 0 and {0}, in the kernel and in the global size: {1} is contiguous along {0}, and a warp "
            "runs along 0.",
            *axis, name);
    if (stride == site.element_bytes) return "Make the work-group wider in x, so that a warp covers whole sectors.";
    if (site.pattern != Pattern::strided)
        return fmt::format("Reorder {} or its indices, so that neighbouring work-items use nearby elements.", name);
    const auto traffic = std::ranges::find(trace.traffic, name, &BufferTraffic::buffer);
    if (traffic != trace.traffic.end() &&
        std::max(traffic->group_bytes_read, traffic->group_bytes_written) <= trace.local.items() * site.width)
        return fmt::format(
            "This uses only one element of {} in every {}. Keep those together, in an array of their own.", name,
            stride / site.element_bytes);
    return fmt::format(
        "Each work-item has its own run of {1} elements. Store {0} by columns: write {0}[k * items + id] for {0}[id * "
        "{1} + k].",
        name, stride / site.element_bytes);
}

Finding uncoalesced(const Trace& trace, const Site& site) {
    const bool has_stride = site.pattern == Pattern::strided;
    const std::string where = has_stride
                                  ? fmt::format("at a stride of {} bytes", std::abs(site.lane_stride_bytes.value_or(0)))
                                  : "at scattered addresses";
    return advice_at(
        site, "uncoalesced",
        fmt::format("Work-items {} {} {}: a request moves {:.3g} blocks of {} bytes where {:.3g} would do.",
                    site.kind == AccessKind::load ? "read" : "write", site.buffer, where,
                    ratio(site.transfers, site.requests), trace.architecture.sector_bytes,
                    ratio(site.ideal_transfers, site.requests)),
        coalescing_remedy(trace, site),
        gain_from_ideal(trace, [&](const Site& each) { return each.buffer == site.buffer && is_wasteful(each); }));
}

Finding bank_conflict(const Trace& trace, const Site& site) {
    const i64 stride = std::abs(site.axis_stride_bytes[0].value_or(site.lane_stride_bytes.value_or(0)));
    const i64 unit = std::max(bank_bytes, site.width);
    // An odd number of words, or of wider accesses, from lane to lane reaches every bank in turn.
    const i64 padded = (ceil_div(stride, unit) | 1) * unit;
    const i64 element = site.element_bytes;
    std::string remedy =
        fmt::format("Index {} so that neighbouring work-items use neighbouring elements.", site.buffer);
    if (stride == element && element > site.width) {
        remedy = fmt::format("Pad each element of {} from {} to {} bytes, or keep its parts in separate arrays.",
                             site.buffer, stride, padded);
    } else if (stride >= 8 * element && padded > stride && site.has_one_stride) {
        remedy = fmt::format("Pad each row of {} by {}, from {} to {}.", site.buffer,
                             counted((padded - stride) / element, "element"), stride / element, padded / element);
    }
    return advice_at(
        site, "bank-conflict",
        fmt::format("Work-items queue at the same banks of {}: a request takes {:.3g} passes where {:.3g} would do.",
                    site.buffer, ratio(site.transfers, site.requests), ratio(site.ideal_transfers, site.requests)),
        remedy, gain_from_ideal(trace, [&](const Site& each) { return each.buffer == site.buffer; }));
}

/// With every access taken as coalesced, so that the same sectors do not count towards two findings.
double gain_from_loads(const Trace& trace, const std::string& buffer,
                       const std::function<double(const Site&)>& cycles) {
    return total_cycles(trace, ideal_cycles_of) / total_cycles(trace, [&](const Site& each) {
               return each.buffer == buffer && each.kind == AccessKind::load ? cycles(each) : ideal_cycles_of(each);
           });
}

void add_reuse_advice(const Trace& trace, const BufferTraffic& traffic, std::vector<Finding>& advice) {
    constexpr i64 fewest_loads = 16;
    const auto& busiest = std::ranges::max(trace.sites, {}, [&](const Site& each) {
        return each.buffer == traffic.buffer && each.kind == AccessKind::load ? each.active_lanes : 0;
    });
    if (traffic.item_loads < fewest_loads || busiest.space != Space::global) return;

    if (const double repeats = ratio(traffic.item_bytes_loaded, traffic.item_bytes_read); repeats >= 4)
        advice.push_back(advice_at(
            busiest, "repeated-loads",
            fmt::format("{} work-item loads from {} {} times, but only {}.",
                        trace.complete ? "A" : "In the part that was traced, a", traffic.buffer, traffic.item_loads,
                        counted(std::lround(static_cast<double>(traffic.item_loads) / repeats), "different value")),
            traffic.group_bytes_written > 0 ? "Work on a private copy, and store it once at the end."
                                            : "Keep the values in private variables, or carry a running result along "
                                              "instead of working it out again.",
            gain_from_loads(trace, traffic.buffer, [&](const Site& each) { return ideal_cycles_of(each) / repeats; })));

    const double readers = ratio(trace.local.items() * traffic.item_bytes_read, traffic.group_bytes_read);
    if (readers >= 8 && traffic.group_bytes_written == 0)
        advice.push_back(advice_at(
            busiest, "group-rereads",
            fmt::format("About {:.0f} work-items of a group each load the same values of {}, {}{} in all.",
                        std::min(readers, static_cast<double>(trace.local.items())), traffic.buffer,
                        trace.complete ? "" : "at least ", format_bytes(traffic.group_bytes_read)),
            fmt::format("Have the group copy them into __local memory{}, and read them there after a barrier.",
                        traffic.group_bytes_read > (8 << 10) ? " a tile at a time" : " once"),
            gain_from_loads(trace, traffic.buffer,
                            [](const Site& each) { return static_cast<double>(each.requests); })));
}

}  // namespace

std::vector<Finding> memory_advice(const Trace& trace) {
    // The model is of a GPU. A CPU's caches serve a work-item's own run of addresses as well as a shared one.
    if (trace.architecture.is_cpu || trace.sites.empty()) return {};
    std::vector<Finding> advice;
    std::set<std::string> seen;
    for (const Site& site : trace.sites)
        if (is_wasteful(site) && (site.is_banked || site.space == Space::global) && seen.insert(site.buffer).second)
            advice.push_back(site.is_banked ? bank_conflict(trace, site) : uncoalesced(trace, site));
    for (const BufferTraffic& traffic : trace.traffic) add_reuse_advice(trace, traffic, advice);
    sort_findings(advice);

    // Further buffers with the same fault only repeat the lesson.
    std::map<std::string, int> shown;
    std::erase_if(advice, [&](const Finding& each) {
        return each.gain < least_gain || ++shown[each.kind] > (each.kind == "uncoalesced" ? 3 : 1);
    });
    return advice;
}

void sort_findings(std::vector<Finding>& findings) {
    std::ranges::stable_sort(findings, {}, [](const Finding& each) {
        return std::tuple(!each.modelled_for.empty(), !each.remedy.empty(), -each.gain.value_or(0));
    });
}

}  // namespace wgx
