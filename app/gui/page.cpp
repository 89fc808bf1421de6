#include "app/gui/page.hpp"

namespace wgx {

Page::Exporter Page::exporter() const {
    if (!session_.report() || session_.isSweeping()) return {};
    return [report = session_.report()](ExportFormat format) { return export_bytes(*report, format); };
}

void Page::invalidate() {
    stale_ = !isVisible();
    if (!stale_) refresh();
}

void Page::showEvent(QShowEvent* /*event*/) {
    if (std::exchange(stale_, false)) refresh();
}

}  // namespace wgx
