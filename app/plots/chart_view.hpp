#pragma once

#include <algorithm>
#include <functional>

#include <QChartView>

class QCategoryAxis;
class QLineSeries;

namespace wgx {

/// Labelled positions for the range from `low` to `high`.
using TickMaker = std::function<std::vector<std::pair<double, QString>>(double low, double high)>;

/// For an axis whose values are base-2 logarithms of counts.
std::vector<std::pair<double, QString>> count_ticks(double low, double high);
/// For an axis whose values are base-2 logarithms of nanoseconds.
std::vector<std::pair<double, QString>> duration_ticks(double low, double high);
TickMaker linear_ticks(const std::function<QString(double)>& label);

/// A chart in the palette's colours, with ticks of our own, zoom by drag or wheel, and a layer to paint points on.
/// Qt Charts' own points take a tenth of a millisecond each, which is too slow for thousands.
class ChartView : public QChartView {
    Q_OBJECT

public:
    ChartView(TickMaker xTicks, TickMaker yTicks, QWidget* parent = nullptr);

    void resetZoom();
    /// In the chart's values.
    QRectF visibleRange() const;
    /// Where a point of the chart is in the widget.
    QPointF positionOf(QPointF value) const;

    /// Lays the chart out at the size of `target`, without showing it, and paints it there.
    void paintInto(QPainter& painter, const QRect& target);

protected:
    void setAxisTitles(const QString& x, const QString& y);
    /// Is shown in full unless the user has zoomed.
    void setFullRange(const QRectF& range);
    /// An empty name keeps the line out of the legend.
    void addLine(const QString& name, const QList<QPointF>& points, const QPen& pen);
    void setEmptyText(const QString& text) { emptyText_ = text; }
    /// A second set of labels for the same heights. An empty title removes it.
    void setRightAxis(const QString& title, TickMaker ticks);
    /// Rings a point, and names it.
    void drawRing(QPainter& painter, QPointF anchor, const QString& text);
    QPointF valueAt(QPointF position) const;

    /// The item whose point, as `valueOf` gives it, is nearest to `position`; null if none is within reach.
    template <class Item, class ValueOf>
    const Item* itemNear(QPointF position, const std::vector<Item>& items, ValueOf valueOf) const {
        constexpr double reach = 14;
        const auto distance = [&](const Item& item) { return QLineF(positionOf(valueOf(item)), position).length(); };
        const auto nearest = std::ranges::min_element(items, {}, distance);
        return nearest != items.end() && distance(*nearest) < reach ? &*nearest : nullptr;
    }

    virtual void paintOverlay(QPainter& painter) = 0;
    virtual QString tooltipAt(QPointF position) const = 0;
    virtual void clickedAt(QPointF /*position*/) {}

    void drawForeground(QPainter* painter, const QRectF& rect) override;
    bool viewportEvent(QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showRange(const QRectF& range);
    void zoomAbout(QPointF centre, double factor);
    void applyPalette();
    std::vector<std::pair<const QLineSeries*, QRectF>> legendPlaces() const;
    void makeRoomForLegend();
    void paintLegend(QPainter& painter) const;

    TickMaker xTicks_;
    TickMaker yTicks_;
    QCategoryAxis* xAxis_;
    QCategoryAxis* yAxis_;
    TickMaker rightTicks_;
    QCategoryAxis* rightAxis_;
    QRectF fullRange_{0, 0, 1, 1};
    bool zoomed_ = false;
    QRectF drag_;
    /// Those drawn so far in this frame.
    std::vector<QRectF> labels_;
    QString emptyText_;
};

}  // namespace wgx
