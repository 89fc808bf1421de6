#pragma once

#include "app/plots/chart_view.hpp"
#include "core/report/occupancy_report.hpp"

namespace wgx {

/// Occupancy and time against work-items a group, with each size's limiter as its marker.
/// A CPU has busy cores and filled lanes in place of occupancy.
class OccupancyChart : public ChartView {
    Q_OBJECT

public:
    OccupancyChart();

    void setReport(OccupancyReport report);
    QString key() const;

signals:
    /// The place of a row among the report's sizes.
    void picked(int row);

protected:
    void paintOverlay(QPainter& painter) override;
    QString tooltipAt(QPointF position) const override;
    void clickedAt(QPointF position) override;

private:
    void addTimes();
    QPointF pointOf(const OccupancyRow& row) const;
    int rowNear(QPointF position) const;

    OccupancyReport report_;
};

/// One what-if curve, with the current point on it.
class WhatIfChart : public ChartView {
    Q_OBJECT

public:
    /// `index` is the curve's place in a report.
    explicit WhatIfChart(std::size_t index);

    void setReport(const OccupancyReport& report);

protected:
    void paintOverlay(QPainter& painter) override;
    QString tooltipAt(QPointF position) const override;

private:
    std::size_t index_;
    WhatIf curve_;
    std::optional<QPointF> current_;
};

}  // namespace wgx
