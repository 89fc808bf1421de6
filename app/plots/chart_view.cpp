#include "app/plots/chart_view.hpp"

#include <cmath>

#include <QCategoryAxis>
#include <QCoreApplication>
#include <QGraphicsLayout>
#include <QHelpEvent>
#include <QLineSeries>
#include <QToolTip>

#include "app/plots/style.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

using Ticks = std::vector<std::pair<double, QString>>;

constexpr double smallest_drag = 8;
constexpr double legend_gap = 14;
constexpr double legend_swatch = 26;

std::vector<double> round_values(double low, double high) {
    const double rough = (high - low) / 6;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    double step = 10 * power;
    for (const double factor : {5, 2, 1})
        if (factor * power >= rough) step = factor * power;
    std::vector<double> values;
    for (int i = 0; i < 12 && (std::ceil(low / step) + i) * step <= high; ++i)
        values.push_back((std::ceil(low / step) + i) * step);
    return values;
}

void set_ticks(QCategoryAxis& axis, double low, double high, const TickMaker& make) {
    for (const QString& label : axis.categoriesLabels()) axis.remove(label);
    axis.setRange(low, high);
    axis.setStartValue(low - 1);
    for (const auto& [position, label] : make(low, high)) axis.append(label, position);
}

}  // namespace

Ticks count_ticks(double low, double high) {
    Ticks ticks;
    if (high - low > 3) {
        for (int power = static_cast<int>(std::ceil(std::max(0.0, low))); power <= high; ++power)
            ticks.emplace_back(power, QString::number(i64{1} << power));
    } else {
        for (const double value : round_values(std::exp2(low), std::exp2(high)))
            if (value >= 1 && value == std::floor(value)) ticks.emplace_back(std::log2(value), QString::number(value));
    }
    return ticks;
}

Ticks duration_ticks(double low, double high) {
    std::vector<double> values;
    if (high - low < 3) {
        values = round_values(std::exp2(low), std::exp2(high));
    } else {
        for (int power = 0; power < 14; ++power)
            for (const double factor : {1, 2, 5})
                if (factor == 1 || high - low < 10) values.push_back(factor * std::pow(10, power));
    }
    Ticks ticks;
    for (const double value : values)
        if (std::log2(value) >= low && std::log2(value) <= high)
            ticks.emplace_back(std::log2(value), qt(format_duration(value)));
    return ticks;
}

TickMaker linear_ticks(const std::function<QString(double)>& label) {
    return [label](double low, double high) {
        Ticks ticks;
        for (const double value : round_values(low, high)) ticks.emplace_back(value, label(value));
        return ticks;
    };
}

ChartView::ChartView(TickMaker xTicks, TickMaker yTicks, QWidget* parent)
    : QChartView(parent),
      xTicks_(std::move(xTicks)),
      yTicks_(std::move(yTicks)),
      xAxis_(new QCategoryAxis),
      yAxis_(new QCategoryAxis),
      rightAxis_(new QCategoryAxis) {
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(FullViewportUpdate);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(220, 150);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setMargins({4, 4, 14, 4});
    chart()->setBackgroundRoundness(0);
    // Qt's legend cuts names short rather than take a second line.
    chart()->legend()->hide();
    chart()->addAxis(xAxis_, Qt::AlignBottom);
    chart()->addAxis(yAxis_, Qt::AlignLeft);
    chart()->addAxis(rightAxis_, Qt::AlignRight);
    rightAxis_->setGridLineVisible(false);
    rightAxis_->hide();
    for (QCategoryAxis* const axis : {xAxis_, yAxis_, rightAxis_}) {
        axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->setTruncateLabels(false);
    }
    applyPalette();
}

void ChartView::applyPalette() {
    chart()->setBackgroundBrush(palette().base());
    setBackgroundBrush(palette().base());
    for (QCategoryAxis* const axis : {xAxis_, yAxis_, rightAxis_}) {
        axis->setLabelsColor(shade(palette(), 0.8));
        axis->setTitleBrush(shade(palette(), 0.8));
        axis->setGridLineColor(shade(palette(), 0.1));
        axis->setLinePenColor(shade(palette(), 0.4));
        axis->setLabelsFont(font());
        axis->setTitleFont(font());
    }
}

void ChartView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) applyPalette();
    QChartView::changeEvent(event);
}

void ChartView::setAxisTitles(const QString& x, const QString& y) {
    xAxis_->setTitleText(x);
    yAxis_->setTitleText(y);
}

void ChartView::setRightAxis(const QString& title, TickMaker ticks) {
    rightTicks_ = std::move(ticks);
    rightAxis_->setTitleText(title);
    rightAxis_->setVisible(!title.isEmpty());
}

void ChartView::addLine(const QString& name, const QList<QPointF>& points, const QPen& pen) {
    auto* const series = new QLineSeries;
    series->setName(name);
    series->setPen(pen);
    series->replace(points);
    chart()->addSeries(series);
    series->attachAxis(xAxis_);
    series->attachAxis(yAxis_);
    makeRoomForLegend();
}

std::vector<std::pair<const QLineSeries*, QRectF>> ChartView::legendPlaces() const {
    std::vector<std::pair<const QLineSeries*, QRectF>> places;
    QRectF next(legend_gap, 4, 0, fontMetrics().height());
    for (const QAbstractSeries* const series : chart()->series()) {
        if (series->name().isEmpty()) continue;
        next.setWidth(legend_swatch + fontMetrics().horizontalAdvance(series->name()) + 2);
        if (next.right() > viewport()->width() && next.left() > legend_gap)
            next.moveTopLeft({legend_gap, next.bottom()});
        if (next.top() > viewport()->height() / 3.0) break;
        places.emplace_back(qobject_cast<const QLineSeries*>(series), next);
        next.moveLeft(next.right() + legend_gap);
    }
    return places;
}

void ChartView::makeRoomForLegend() {
    const auto places = legendPlaces();
    chart()->setMargins({4, places.empty() ? 4 : qRound(places.back().second.bottom()) + 2, 14, 4});
}

void ChartView::paintLegend(QPainter& painter) const {
    for (const auto& [series, place] : legendPlaces()) {
        painter.setPen(series->pen());
        painter.drawLine(
            QLineF(place.left(), place.center().y(), place.left() + legend_swatch - 5, place.center().y()));
        painter.setPen(shade(palette(), 1));
        painter.drawText(place.adjusted(legend_swatch, 0, 0, 0), Qt::AlignVCenter, series->name());
    }
}

void ChartView::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    makeRoomForLegend();
}

QRectF ChartView::visibleRange() const {
    return {QPointF(xAxis_->min(), yAxis_->min()), QPointF(xAxis_->max(), yAxis_->max())};
}

void ChartView::showRange(const QRectF& range) {
    set_ticks(*xAxis_, range.left(), range.right(), xTicks_);
    set_ticks(*yAxis_, range.top(), range.bottom(), yTicks_);
    if (rightTicks_) set_ticks(*rightAxis_, range.top(), range.bottom(), rightTicks_);
    viewport()->update();
}

void ChartView::setFullRange(const QRectF& range) {
    fullRange_ = range;
    if (!zoomed_) showRange(range);
    viewport()->update();
}

void ChartView::resetZoom() {
    zoomed_ = false;
    showRange(fullRange_);
}

QPointF ChartView::positionOf(QPointF value) const {
    const QRectF area = chart()->plotArea();
    const QRectF range = visibleRange();
    return {area.left() + (value.x() - range.left()) / range.width() * area.width(),
            area.bottom() - (value.y() - range.top()) / range.height() * area.height()};
}

QPointF ChartView::valueAt(QPointF position) const {
    const QRectF area = chart()->plotArea();
    const QRectF range = visibleRange();
    return {range.left() + (position.x() - area.left()) / area.width() * range.width(),
            range.top() + (area.bottom() - position.y()) / area.height() * range.height()};
}

void ChartView::zoomAbout(QPointF centre, double factor) {
    const QRectF now = visibleRange();
    const QRectF next = QRectF(centre + (now.topLeft() - centre) * factor, now.size() * factor) & fullRange_;
    if (next.width() < fullRange_.width() / 500 || next.height() < fullRange_.height() / 5000) return;
    zoomed_ = next != fullRange_;
    showRange(next);
}

void ChartView::drawRing(QPainter& painter, QPointF anchor, const QString& text) {
    const QRectF area = chart()->plotArea();
    if (!area.contains(anchor)) return;
    painter.setPen(QPen(shade(palette(), 1), 1.6));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(anchor, 7, 7);
    QRectF box(QPointF(), QSizeF(fontMetrics().size(0, text)) + QSizeF(10, 2));
    // The first free place, of those round the ring. With none, the tooltip has to do.
    const auto isFree = [&](QPointF way) {
        box.moveCenter(anchor + QPointF(way.x() * (box.width() / 2 + 10), way.y() * (box.height() / 2 + 11)));
        if (way.y() != 0) box.moveLeft(std::max(area.left() + 2, std::min(box.left(), area.right() - box.width() - 2)));
        return area.contains(box) &&
               std::ranges::none_of(labels_, [&](const QRectF& other) { return other.intersects(box); });
    };
    if (std::ranges::none_of(std::array<QPointF, 6>{{{0, 1}, {0, -1}, {-1, 0}, {1, 0}, {-1, 1}, {-1, -1}}}, isFree))
        return;
    labels_.push_back(box);
    painter.setFont(font());
    painter.setPen(shade(palette(), 0.3));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(box, 3, 3);
    painter.setPen(shade(palette(), 1));
    painter.drawText(box, Qt::AlignCenter, text);
}

void ChartView::drawForeground(QPainter* painter, const QRectF& /*rect*/) {
    painter->save();
    painter->setFont(font());
    if (chart()->series().isEmpty()) {
        painter->fillRect(sceneRect(), palette().base());
        painter->setPen(shade(palette(), 0.65));
        painter->drawText(sceneRect().adjusted(30, 0, -30, 0), Qt::AlignCenter | Qt::TextWordWrap, emptyText_);
    } else {
        paintLegend(*painter);
        labels_.clear();
        painter->setClipRect(chart()->plotArea());
        paintOverlay(*painter);
        painter->setPen(QPen(palette().highlight(), 1, Qt::DashLine));
        painter->setBrush(Qt::NoBrush);
        if (!drag_.isNull()) painter->drawRect(drag_.normalized());
    }
    painter->restore();
}

void ChartView::paintInto(QPainter& painter, const QRect& target) {
    // A chart that has never been shown keeps a thumbnail's layout.
    setAttribute(Qt::WA_DontShowOnScreen);
    resize(target.size());
    show();
    QCoreApplication::processEvents();
    render(&painter, target, viewport()->rect());
}

bool ChartView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QChartView::viewportEvent(event);
    const auto* const help = dynamic_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tooltipAt(help->pos()), this);
    return true;
}

void ChartView::wheelEvent(QWheelEvent* event) {
    zoomAbout(valueAt(event->position()), std::pow(0.998, event->angleDelta().y()));
}

void ChartView::mousePressEvent(QMouseEvent* event) {
    drag_ = QRectF(event->position(), QSizeF());
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    if (!event->buttons().testFlag(Qt::LeftButton)) return;
    drag_.setBottomRight(event->position());
    viewport()->update();
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
    const QRectF box = std::exchange(drag_, {}).normalized();
    const QRectF range = QRectF(valueAt(box.bottomLeft()), valueAt(box.topRight())) & fullRange_;
    if (event->button() == Qt::RightButton) {
        resetZoom();
    } else if (box.width() < smallest_drag || box.height() < smallest_drag || range.isEmpty()) {
        clickedAt(event->position());
    } else {
        zoomed_ = true;
        showRange(range);
    }
    viewport()->update();
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* event) {
    drag_ = QRectF(event->position(), QSizeF());
    resetZoom();
}

void ChartView::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
        case Qt::Key_Plus:
        case Qt::Key_Equal: return zoomAbout(visibleRange().center(), 0.8);
        case Qt::Key_Minus: return zoomAbout(visibleRange().center(), 1.25);
        case Qt::Key_0: return resetZoom();
        default: event->ignore();
    }
}

}  // namespace wgx
