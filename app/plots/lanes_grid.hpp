#pragma once

#include "app/plots/memory_scene.hpp"

namespace wgx {

/// A row for each operation and a column for each work-item. Lanes that share a sector, or a bank, share a colour.
class LanesGrid : public MemoryView {
    Q_OBJECT

public:
    LanesGrid() { setAccessibleName(tr("Lanes by operations")); }

    QString key() const override;

protected:
    void paintContents(QPainter& painter) override;
    QString tooltipAt(QPointF position) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void paintOperation(QPainter& painter, i64 operation, double top) const;
    std::optional<i64> operationAt(QPointF position) const;

    QPointF origin_;
    QSizeF cell_{1, 1};
    i64 firstShown_ = 0;
};

}  // namespace wgx
