#include "app/plots/timing_chart.hpp"

#include <cmath>
#include <set>

#include "app/plots/style.hpp"
#include "core/base/text.hpp"
#include "core/report/results_table.hpp"

namespace wgx {
namespace {

double time_position(std::optional<double> nanoseconds) {
    return std::log2(std::max(1.0, nanoseconds.value_or(1)));
}

QList<QPointF> line_through(const std::vector<std::pair<i64, double>>& times) {
    QList<QPointF> line;
    for (const auto& [items, time_ns] : times) line.append({std::log2(items), time_position(time_ns)});
    return line;
}

}  // namespace

TimingChart::TimingChart(QWidget* parent) : ChartView(count_ticks, duration_ticks, parent) {
    setAccessibleName(tr("Timing chart"));
    setAxisTitles(tr("Work-items in a group"), tr("Median time (measured)"));
    setReport(nullptr);
}

void TimingChart::setReport(SharedReport report) {
    report_ = std::move(report);
    points_.clear();
    chart()->removeAllSeries();
    setEmptyText(report_ ? tr("No size has a time yet. The table says what became of each.")
                         : tr("Sweep a kernel (F5) to time it at every local size."));
    QPolygonF extremes;
    for (int k = 0; report_ && k < std::ssize(report_->kernels); ++k) {
        const KernelResults& kernel = report_->kernels[k];
        for (int r = 0; r < std::ssize(kernel.results); ++r) {
            const Result& result = kernel.results[r];
            if (!result.median_ns || !result.local) continue;
            const QPointF value(std::log2(result.local->items()), time_position(result.median_ns));
            points_.push_back({{k, r}, &result, value});
            extremes << value << QPointF(value.x(), time_position(result.low_ns.value_or(*result.median_ns)))
                     << QPointF(value.x(), time_position(result.high_ns.value_or(*result.median_ns)));
        }
        if (points_.empty() || points_.back().selection.kernel != k) continue;
        addLine(qt(label_of(*report_, kernel)), line_through(fastest_by_items(kernel)), QPen(category_colour(k), 2));
        if (const Result* const baseline = baseline_of(kernel)) {
            const double y = time_position(baseline->median_ns);
            const QString size = baseline->driver_local ? " (" + qt(to_string(*baseline->driver_local)) + ")" : "";
            addLine(report_->kernels.size() > 3 ? QString() : tr("driver's choice") + size, {{-1, y}, {20, y}},
                    QPen(category_colour(k), 1.5, Qt::DashLine));
            extremes << QPointF(extremes.last().x(), y);
        }
    }
    if (!points_.empty()) extremes << addBaselines();
    const QRectF bounds = extremes.boundingRect();
    const double margin = std::max(0.05, bounds.height() * 0.07);
    setFullRange(bounds.adjusted(-0.4, -2.5 * margin, 0.4, margin));
}

QList<QPointF> TimingChart::addBaselines() {
    constexpr std::array styles{Qt::DotLine, Qt::DashDotLine, Qt::DashDotDotLine};
    QList<QPointF> all;
    std::vector<std::vector<std::pair<i64, double>>> drawn;
    std::vector<std::string> named;
    for (const KernelResults& kernel : report_->kernels)
        for (const Contrast& contrast : kernel.contrasts) {
            if (std::ranges::count(drawn, contrast.curve) > 0) continue;
            drawn.push_back(contrast.curve);
            const auto place = std::ranges::find(named, contrast.baseline) - named.begin();
            const bool isNew = place == std::ssize(named);
            if (isNew) named.push_back(contrast.baseline);
            const QList<QPointF> line = line_through(contrast.curve);
            addLine(isNew ? qt(contrast.baseline) : QString(), line,
                    QPen(QColor(0x888888), 2, styles[place % styles.size()]));
            all << line;
        }
    return all;
}

void TimingChart::setSelection(Selection selection) {
    selection_ = selection;
    viewport()->update();
}

void TimingChart::paintPoint(QPainter& painter, const Point& point) const {
    const Result& result = *point.result;
    const QPointF centre = positionOf(point.value);
    const QColor colour = category_colour(point.selection.kernel);
    painter.setPen(QPen(colour, 1.2));
    if (result.predicted) {
        painter.drawText(QRectF(centre - QPointF(8, 8), QSizeF(16, 16)), Qt::AlignCenter, "≈");
        return;
    }
    if (result.status != Status::ok) {
        painter.drawLine(centre + QPointF(-4, -4), centre + QPointF(4, 4));
        painter.drawLine(centre + QPointF(-4, 4), centre + QPointF(4, -4));
        return;
    }
    if (result.samples > 1) {
        const QPointF low = positionOf({point.value.x(), time_position(result.low_ns ? result.low_ns : result.min_ns)});
        const QPointF high =
            positionOf({point.value.x(), time_position(result.high_ns ? result.high_ns : result.max_ns)});
        painter.drawLine(low, high);
        for (const QPointF end : {low, high}) painter.drawLine(end - QPointF(2.5, 0), end + QPointF(2.5, 0));
    }
    painter.setBrush(result.tied_with_best ? QBrush(colour) : palette().base());
    draw_marker(painter, point.selection.kernel, centre, 3.2);
}

void TimingChart::paintOverlay(QPainter& painter) {
    // Points that land on the same pixels are drawn once.
    std::set<std::tuple<int, int, int, bool>> drawn;
    for (const Point& point : points_) {
        const QPoint cell = (positionOf(point.value) / 2).toPoint();
        if (drawn.emplace(point.selection.kernel, cell.x(), cell.y(), point.result->tied_with_best).second)
            paintPoint(painter, point);
    }
    for (const Point& point : points_) {
        const KernelResults& kernel = report_->kernels[point.selection.kernel];
        const QPointF centre = positionOf(point.value);
        painter.setBrush(Qt::NoBrush);
        if (point.selection == selection_) {
            painter.setPen(QPen(palette().highlight(), 2));
            painter.drawRect(QRectF(centre - QPointF(9, 9), QSizeF(18, 18)));
        }
        if (!kernel.is_best(*point.result)) continue;

        const std::string name = report_->kernels.size() > 1 ? kernel.name + " " : "";
        drawRing(painter, centre,
                 qt(name + to_string(point.result->configuration()) + ": " +
                    format_duration(point.result->median_ns.value_or(0))));
    }
}

const TimingChart::Point* TimingChart::pointNear(QPointF position) const {
    return itemNear(position, points_, [](const Point& point) { return point.value; });
}

QString TimingChart::tooltipAt(QPointF position) const {
    const Point* const point = pointNear(position);
    return point == nullptr ? QString()
                            : plain_tooltip(describe_result(report_->kernels[point->selection.kernel], *point->result));
}

void TimingChart::clickedAt(QPointF position) {
    if (const Point* const point = pointNear(position)) emit picked(point->selection);
}

QString TimingChart::key() {
    return tr(
        "Ring: the winner. Filled: tied with it. Cross: wrong or disputed. ≈: predicted from a pilot. Bar: 95% "
        "interval, or range.");
}

}  // namespace wgx
