#include "app/gui/pages/page.hpp"

#include "core/base/clock.hpp"

namespace wgx {

Page::Page(Session& session) : session_(session) {
    resting_.setSingleShot(true);
    const auto catchUp = [this] {
        if (stale_) invalidate();
    };
    connect(&resting_, &QTimer::timeout, this, catchUp);
    connect(&session, &Session::sweepingChanged, this, catchUp);
}

Page::Exporter Page::exporter() const {
    if (!session_.report() || session_.isSweeping()) return {};
    return [report = session_.report()](ExportFormat format) { return export_bytes(*report, format); };
}

void Page::invalidate() {
    stale_ = true;
    if (!isVisible() || (resting_.isActive() && session_.isSweeping())) return;
    const Stopwatch refreshing;
    stale_ = false;
    refresh();
    // With thousands of results a refresh is slow, and must leave most of the time for input and painting.
    if (const double seconds = refreshing.seconds(); seconds > 0.02 && session_.isSweeping())
        resting_.start(qRound(5000 * seconds));
}

void Page::showEvent(QShowEvent* /*event*/) {
    if (stale_) invalidate();
}

}  // namespace wgx
