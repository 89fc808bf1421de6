#pragma once

#include "app/plots/memory_scene.hpp"

namespace wgx {

/// Memory drawn in rows, with each operation's addresses in its own colour. Rows that nothing touches are left out.
class AddressMap : public MemoryView {
    Q_OBJECT

public:
    AddressMap();

    QString key() const override;
    /// Bytes across a row, and rows down.
    QRectF visibleRange() const { return view_; }
    QRectF wholeSpan() const;
    void showRange(const QRectF& range);

protected:
    void sceneChanged(const MemoryScene& previous) override;
    void paintContents(QPainter& painter) override;
    QString tooltipAt(QPointF position) const override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void indexRows();
    QRectF boundsOf(i64 firstStep, i64 lastStep) const;
    void zoomAbout(QPointF centre, double factor);
    QRectF plotArea() const;
    QPointF valueAt(QPointF position) const;
    /// The shown rows, as a range of places in `rows_`.
    std::pair<i64, i64> visibleRows() const;
    /// Calls `draw` with the rectangle of these bytes in each row that they lie in.
    void forEachPiece(i64 offset, i64 bytes, const std::function<void(const QRectF&)>& draw) const;
    void paintCells(QPainter& painter) const;
    void paintPixels(QPainter& painter) const;
    void paintBoundaries(QPainter& painter) const;
    void paintCurrentOperation(QPainter& painter) const;
    void paintLabels(QPainter& painter) const;

    /// The number of each touched row, and where its addresses start among the footprint's.
    std::vector<i64> rows_;
    std::vector<std::size_t> rowStarts_;
    std::vector<int> latest_;
    QRectF view_;
    QTransform toScreen_;
    QPointF grabbed_;
};

}  // namespace wgx
