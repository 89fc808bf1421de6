#include "app/gui/pages/timings_page.hpp"

#include <QSplitter>
#include <QVBoxLayout>

#include "app/gui/widgets/widgets.hpp"
#include "app/plots/heat_map.hpp"
#include "app/plots/timing_chart.hpp"

namespace wgx {

TimingsPage::TimingsPage(Session& session)
    : Page(session),
      chart_(new TimingChart),
      map_(new HeatMap),
      key_(note_label(TimingChart::key() + tr(" Drag to zoom; double-click to undo."))) {
    auto* const splitter = new QSplitter;
    splitter->addWidget(chart_);
    splitter->addWidget(map_);
    splitter->setSizes({1100, 900});
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 2);
    layout->addWidget(splitter, 1);
    layout->addWidget(key_);

    connect(chart_, &TimingChart::picked, &session, &Session::select);
    connect(map_, &HeatMap::picked, &session, &Session::select);
    connect(&session, &Session::reportChanged, this, &TimingsPage::invalidate);
    connect(&session, &Session::selectionChanged, this, &TimingsPage::invalidate);
    connect(&session, &Session::experimentReplaced, chart_, &ChartView::resetZoom);
    connect(&session, &Session::sweepingChanged, chart_, [this] {
        if (this->session().isSweeping()) chart_->resetZoom();
    });
}

void TimingsPage::refresh() {
    chart_->setReport(session().report());
    chart_->setSelection(session().selection());
    map_->setReport(session().report(), session().selection());
    map_->setVisible(map_->hasShapes());
    key_->setVisible(session().report() != nullptr);
}

}  // namespace wgx
