#include "app/plots/occupancy_charts.hpp"

#include <cmath>

#include "app/plots/style.hpp"
#include "core/base/text.hpp"
#include "core/report/occupancy_text.hpp"

namespace wgx {
namespace {

constexpr double bytes_per_kib = 1024;

TickMaker percent_ticks() {
    return [](double low, double high) {
        return linear_ticks([](double value) { return QString::number(value) + "%"; })(std::max(0.0, low),
                                                                                       std::min(100.0, high));
    };
}

/// The best value at each number of work-items.
QList<QPointF> envelope(const std::vector<OccupancyRow>& rows,
                        const std::function<std::optional<double>(const OccupancyRow&)>& value, bool least = false) {
    std::map<i64, double> best;
    for (const OccupancyRow& row : rows)
        if (const auto each = value(row)) {
            double& kept = best.try_emplace(row.local.items(), *each).first->second;
            kept = least ? std::min(kept, *each) : std::max(kept, *each);
        }
    QList<QPointF> line;
    for (const auto& [items, y] : best) line.append({std::log2(items), y});
    return line;
}

double main_percent(const OccupancyRow& row) {
    return 100 * row.occupancy.occupancy.value_or(row.occupancy.lanes_filled);
}

}  // namespace

OccupancyChart::OccupancyChart() : ChartView(count_ticks, percent_ticks()) {
    setAccessibleName(tr("Occupancy and time by local size"));
}

QString OccupancyChart::key() const {
    return report_.current.occupancy.occupancy
               ? tr("Each size's limiter: ● warps, ■ groups, ◆ registers, ▲ local memory. +: measured.")
               : QString();
}

void OccupancyChart::addTimes() {
    QList<QPointF> line = envelope(
        report_.sizes,
        [](const OccupancyRow& row) {
            return row.median_ns ? std::optional(std::log2(std::max(1.0, *row.median_ns))) : std::nullopt;
        },
        true);
    if (line.isEmpty()) return setRightAxis({}, {});
    // Times are laid over the same range as the percentages, and get their own labels.
    const QRectF bounds = QPolygonF(line).boundingRect();
    const double span = std::max(0.2, bounds.height()) / 0.85;
    const double bottom = bounds.top() - span * 0.075;
    for (QPointF& point : line) point.setY(100 * (point.y() - bottom) / span);
    addLine(tr("time on %1").arg(qt(report_.device)), line, QPen(category_colour(1), 2, Qt::DashLine));
    setRightAxis(tr("Time (measured)"), [=](double low, double high) {
        auto ticks = duration_ticks(bottom + low / 100 * span, bottom + high / 100 * span);
        for (auto& tick : ticks) tick.first = 100 * (tick.first - bottom) / span;
        return ticks;
    });
}

void OccupancyChart::setReport(OccupancyReport report) {
    report_ = std::move(report);
    chart()->removeAllSeries();
    if (report_.sizes.empty()) return;
    const bool hasOccupancy = report_.current.occupancy.occupancy.has_value();
    const QList<QPointF> line = envelope(report_.sizes, main_percent);
    addLine(hasOccupancy ? tr("occupancy on %1").arg(qt(report_.architecture.name)) : tr("lanes filled"), line,
            QPen(category_colour(0), 2));
    const auto busy = envelope(report_.sizes, [](const OccupancyRow& row) {
        return row.device_use ? std::optional(100 * row.device_use->places_filled) : std::nullopt;
    });
    if (report_.architecture.is_cpu && !busy.isEmpty())
        addLine(tr("cores busy"), busy, QPen(category_colour(2), 2, Qt::DotLine));
    addTimes();
    setAxisTitles(tr("Work-items in a group"), tr("Modelled"));
    const double now = pointOf(report_.current).x();
    setFullRange(
        {QPointF(std::min(now, line.first().x()) - 0.3, -3), QPointF(std::max(now, line.last().x()) + 0.3, 106)});
}

QPointF OccupancyChart::pointOf(const OccupancyRow& row) const {
    return {std::log2(row.local.items()), main_percent(row)};
}

void OccupancyChart::paintOverlay(QPainter& painter) {
    constexpr std::array<std::size_t, 4> limiterColours{0, 4, 3, 2};
    for (const OccupancyRow& row : report_.sizes) {
        const auto limiter =
            static_cast<std::size_t>(row.occupancy.occupancy ? row.occupancy.limiters.back() : Limiter::warps);
        painter.setPen(Qt::NoPen);
        painter.setBrush(category_colour(limiterColours.at(limiter)));
        draw_marker(painter, limiter, positionOf(pointOf(row)), 3.6);
        if (!row.residency || !row.occupancy.occupancy) continue;
        const double warps = row.residency->groups_per_unit *
                             static_cast<double>(ceil_div(row.local.items(), report_.architecture.warp_size));
        const QPointF measured =
            positionOf({pointOf(row).x(), 100 * warps / static_cast<double>(report_.architecture.max_warps)});
        painter.setPen(shade(palette(), 1));
        painter.drawLines({QLineF(measured - QPointF(5, 0), measured + QPointF(5, 0)),
                           QLineF(measured - QPointF(0, 5), measured + QPointF(0, 5))});
    }
    const OccupancyRow& current = report_.current;
    const std::string limiters = limiters_text(current.occupancy);
    drawRing(painter, positionOf(pointOf(current)),
             qt(to_string(current.local) + (limiters.empty() ? "" : ": " + limiters)));
}

int OccupancyChart::rowNear(QPointF position) const {
    const OccupancyRow* const row =
        itemNear(position, report_.sizes, [&](const OccupancyRow& each) { return pointOf(each); });
    return row != nullptr ? static_cast<int>(row - report_.sizes.data()) : -1;
}

QString OccupancyChart::tooltipAt(QPointF position) const {
    const int row = rowNear(position);
    return row < 0 ? QString() : plain_tooltip(describe_row(occupancy_table(report_), row));
}

void OccupancyChart::clickedAt(QPointF position) {
    if (const int row = rowNear(position); row >= 0) emit picked(row);
}

WhatIfChart::WhatIfChart(std::size_t index)
    : ChartView(linear_ticks([](double value) { return QString::number(value); }), percent_ticks()), index_(index) {
    const std::array titles{tr("Work-items in a group"), tr("Registers a work-item"), tr("Local memory (KiB)")};
    setAxisTitles(titles.at(index), index == 0 ? tr("Occupancy (modelled)") : QString());
    setAccessibleName(tr("Occupancy against: %1").arg(titles[index]));
    setEmptyText(index == 1 ? tr("Only a GPU in the tables has occupancy curves. Choose one above.") : QString());
}

void WhatIfChart::setReport(const OccupancyReport& report) {
    chart()->removeAllSeries();
    curve_ = index_ < report.what_if.size() ? report.what_if[index_] : WhatIf{};
    if (curve_.points.empty()) return viewport()->update();
    const double unit = index_ == 2 ? bytes_per_kib : 1;
    QList<QPointF> line;
    for (const auto& [input, occupancy] : curve_.points)
        line.append({static_cast<double>(input) / unit, 100 * occupancy});
    addLine({}, line, QPen(category_colour(0), 2));
    current_ = QPointF(static_cast<double>(curve_.current) / unit, main_percent(report.current));
    const double end = std::max(line.last().x(), current_->x());
    if (index_ == 1 && !report.current.registers) current_.reset();
    setFullRange({QPointF(-0.04 * end, -3), QPointF(1.04 * end, 106)});
}

void WhatIfChart::paintOverlay(QPainter& painter) {
    if (current_)
        drawRing(painter, positionOf(*current_),
                 QString("%1: %2%")
                     .arg(index_ == 2 ? qt(format_bytes(curve_.current)) : QString::number(curve_.current))
                     .arg(current_->y(), 0, 'g', 3));
}

QString WhatIfChart::tooltipAt(QPointF position) const {
    const auto input = static_cast<i64>(std::round(valueAt(position).x() * (index_ == 2 ? bytes_per_kib : 1)));
    const auto point = std::ranges::lower_bound(curve_.points, input, {}, [](const auto& each) { return each.first; });
    return input < 0 || point == curve_.points.end()
               ? QString()
               : QString("%1: %2%").arg(input).arg(100 * point->second, 0, 'g', 3);
}

}  // namespace wgx
