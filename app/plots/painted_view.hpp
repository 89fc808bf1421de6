#pragma once

#include <QWidget>

namespace wgx {

/// A widget that paints itself at any size, to the screen or into an exported picture.
class PaintedView : public QWidget {
    Q_OBJECT

public:
    using QWidget::QWidget;

    void paintInto(QPainter& painter, const QRect& target);

protected:
    virtual void paintContents(QPainter& painter) = 0;
    virtual QString tooltipAt(QPointF position) const = 0;

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

}  // namespace wgx
