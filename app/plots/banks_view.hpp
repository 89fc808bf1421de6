#pragma once

#include "app/plots/memory_scene.hpp"

namespace wgx {

/// The words that one warp asks of each bank of local memory in the current operation, stacked.
class BanksView : public MemoryView {
    Q_OBJECT

public:
    BanksView() { setAccessibleName(tr("Local memory banks")); }

    QString key() const override;

protected:
    void paintContents(QPainter& painter) override;
    QString tooltipAt(QPointF position) const override;

private:
    std::vector<std::pair<QRectF, LaneAccess>> cells_;
};

}  // namespace wgx
