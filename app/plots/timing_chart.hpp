#pragma once

#include "app/plots/chart_view.hpp"
#include "app/plots/selection.hpp"

namespace wgx {

/// Time against work-items a group. Each kernel's line follows its fastest shape of each size.
class TimingChart : public ChartView {
    Q_OBJECT

public:
    explicit TimingChart(QWidget* parent = nullptr);

    void setReport(SharedReport report);
    void setSelection(Selection selection);

    /// What the marks mean.
    static QString key();

signals:
    void picked(wgx::Selection selection);

protected:
    void paintOverlay(QPainter& painter) override;
    QString tooltipAt(QPointF position) const override;
    void clickedAt(QPointF position) override;

private:
    struct Point {
        Selection selection;
        const Result* result = nullptr;
        QPointF value;
    };

    /// Gives their points.
    QList<QPointF> addBaselines();
    const Point* pointNear(QPointF position) const;
    void paintPoint(QPainter& painter, const Point& point) const;

    SharedReport report_;
    Selection selection_;
    std::vector<Point> points_;
};

}  // namespace wgx
