#pragma once

#include "app/plots/painted_view.hpp"
#include "app/plots/selection.hpp"

namespace wgx {

/// One kernel's times by the shape of the work-group: x across, y down, and a slice for each z.
class HeatMap : public PaintedView {
    Q_OBJECT

public:
    explicit HeatMap(QWidget* parent = nullptr);

    /// Shows the selection's kernel, or else the first with more than one dimension.
    void setReport(SharedReport report, Selection selection);
    bool hasShapes() const { return !slices_.empty(); }

signals:
    void picked(wgx::Selection selection);

protected:
    void paintContents(QPainter& painter) override;
    QString tooltipAt(QPointF position) const override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    /// The best result at each (x, y), as its index.
    using Slice = std::map<std::pair<i64, i64>, int>;

    void paintSlice(QPainter& painter, const QRectF& area, i64 z, const Slice& slice);
    void paintCell(QPainter& painter, const QRectF& cell, int index);
    void paintScale(QPainter& painter, const QRectF& area) const;
    Selection selectionAt(QPointF position) const;

    SharedReport report_;
    Selection selection_;
    int kernel_ = -1;
    std::map<i64, Slice> slices_;
    double fastestNs_ = 1;
    double widestRatio_ = 2;
    std::vector<std::pair<QRectF, int>> cells_;
};

}  // namespace wgx
