#include "app/plots/memory_scene.hpp"

#include "app/plots/address_map.hpp"
#include "app/plots/banks_view.hpp"
#include "app/plots/lanes_grid.hpp"
#include "app/plots/style.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

/// Enough to show a pattern, and few enough to follow.
constexpr int opening_colours = 4;

const Site* choose_site(const Trace& trace, const TraceFocus& focus) {
    auto site = std::ranges::find(trace.sites, focus.buffer, &Site::buffer);
    if (site == trace.sites.end() && focus.view == TraceFocus::View::banks)
        site = std::ranges::find(trace.sites, true, &Site::is_banked);
    if (site == trace.sites.end()) site = trace.sites.begin();
    return site == trace.sites.end() ? nullptr : &*site;
}

}  // namespace

MemoryScene::MemoryScene(std::shared_ptr<const Trace> shown, const TraceFocus& focus, const MemoryScene& previous)
    : trace(std::move(shown)) {
    const Site* const site = trace ? choose_site(*trace, focus) : nullptr;
    if (site == nullptr) return;
    const i64 warpSize = trace->architecture.warp_size;
    const i64 items = trace->local.items();
    buffer = site->buffer;
    firstItem = std::clamp<i64>(focus.warp, 0, (items - 1) / warpSize) * warpSize;
    itemCount = std::min(items - firstItem, focus.warp < 0 ? items : warpSize);
    if (focus.four_items) itemCount = std::min<i64>(itemCount, 4);
    const bool same = previous.trace == trace && previous.buffer == buffer && previous.firstItem == firstItem &&
                      previous.itemCount == itemCount;
    footprint = same ? previous.footprint : std::make_shared<Footprint>(*trace, buffer, firstItem, itemCount);
    step = std::clamp<i64>(focus.step ? *focus.step : footprint->step_showing(opening_colours), 0,
                           std::max<i64>(0, operationCount() - 1));

    rowBytes = site->is_banked ? trace->architecture.banks * bank_bytes : trace->architecture.line_bytes;
    if (focus.row_bytes != 0)
        rowBytes = focus.row_bytes > 0 ? focus.row_bytes : footprint->pitch(site->element_bytes).value_or(rowBytes);
}

i64 MemoryScene::costOf(i64 operation) const {
    i64 total = 0;
    for_each_warp(footprint->accesses(operation), trace->architecture.warp_size,
                  [&](auto lanes) { total += request_cost(trace->architecture, siteOf(operation), lanes).transfers; });
    return total;
}

QString MemoryScene::costText(i64 operation) const {
    const i64 cost = costOf(operation);
    if (siteOf(operation).is_banked) return QObject::tr(cost == 1 ? "%1 pass" : "%1 passes").arg(cost);
    return qt(counted(cost, transfer_name(trace->architecture)));
}

QString MemoryScene::tooltipFor(i64 operation, const LaneAccess& access) const {
    const Site& site = siteOf(operation);
    const i64 warpSize = trace->architecture.warp_size;
    return plain_tooltip(fmt::format(
        "{}[{}], at byte {} (0x{:x})\nWork-item {} of the group: lane {} of warp {}\nOperation {}: a {}-byte {} at "
        "line {}",
        buffer, access.offset / site.element_bytes, access.offset, access.offset, access.lane, access.lane % warpSize,
        access.lane / warpSize, operation + 1, site.width, name_of(site.kind), site.line));
}

QString MemoryScene::caption() const {
    if (!trace) return {};
    if (operationCount() > 0) return qt(explain(*trace, siteOf(step)));
    return buffer.empty() ? QObject::tr("This group reaches no global or local memory.")
                          : QObject::tr("These work-items do not touch %1.").arg(qt(buffer));
}

MemoryView* MemoryView::create(TraceFocus::View view) {
    if (view == TraceFocus::View::map) return new AddressMap;
    if (view == TraceFocus::View::lanes) return new LanesGrid;
    return new BanksView;
}

void MemoryView::setScene(MemoryScene scene) {
    sceneChanged(std::exchange(scene_, std::move(scene)));
    update();
}

}  // namespace wgx
