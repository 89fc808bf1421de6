#include "app/plots/painted_view.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace wgx {

void PaintedView::paintInto(QPainter& painter, const QRect& target) {
    resize(target.size());
    painter.save();
    painter.translate(target.topLeft());
    painter.setClipRect(rect());
    painter.setFont(font());
    painter.fillRect(rect(), palette().base());
    paintContents(painter);
    painter.restore();
}

void PaintedView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintInto(painter, rect());
}

bool PaintedView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* const help = dynamic_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tooltipAt(help->pos()), this);
    return true;
}

}  // namespace wgx
