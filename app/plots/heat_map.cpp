#include "app/plots/heat_map.hpp"

#include <cmath>
#include <set>

#include <QMouseEvent>

#include "app/plots/style.hpp"
#include "core/report/results_table.hpp"

namespace wgx {
namespace {

/// Shapes slower than this all get the darkest colour, which leaves the range to those worth telling apart.
constexpr double slowest_ratio_shown = 4;

double rank_of(const KernelResults& kernel, const Result& result) {
    if (kernel.is_best(result)) return 0;
    return result.status == Status::ok ? result.median_ns.value_or(0) : 1e300;
}

}  // namespace

HeatMap::HeatMap(QWidget* parent) : PaintedView(parent) {
    setAccessibleName(tr("Heat map of work-group shapes"));
    setMinimumSize(260, 150);
}

void HeatMap::setReport(SharedReport report, Selection selection) {
    report_ = std::move(report);
    selection_ = selection;
    slices_.clear();
    cells_.clear();
    update();
    kernel_ = -1;
    for (int k = 0; report_ && k < std::ssize(report_->kernels); ++k)
        if (report_->kernels[k].global.dimensions > 1 && (kernel_ < 0 || k == selection.kernel)) kernel_ = k;
    if (kernel_ < 0) return;
    if (const KernelResults* const fastest = fastest_kernel(*report_);
        selection.kernel < 0 && fastest != nullptr && fastest->global.dimensions > 1)
        kernel_ = static_cast<int>(fastest - report_->kernels.data());

    const KernelResults& kernel = report_->kernels[kernel_];
    fastestNs_ = kernel.best ? std::max(1.0, kernel.best->median_ns.value_or(1)) : 1;
    widestRatio_ = 1.2;
    for (int index = 0; index < std::ssize(kernel.results); ++index) {
        const Result& result = kernel.results[index];
        if (!result.local) continue;
        const Extent& local = *result.local;
        int& shown = slices_[local[2]].try_emplace({local[0], local[1]}, index).first->second;
        if (rank_of(kernel, result) < rank_of(kernel, kernel.results[shown])) shown = index;
        if (result.status == Status::ok || result.predicted)
            widestRatio_ = std::clamp(result.median_ns.value_or(0) / fastestNs_, widestRatio_, slowest_ratio_shown);
    }
}

void HeatMap::paintCell(QPainter& painter, const QRectF& cell, int index) {
    const KernelResults& kernel = report_->kernels[kernel_];
    const Result& result = kernel.results[index];
    const QRectF inner = cell.adjusted(0.5, 0.5, -0.5, -0.5);
    cells_.emplace_back(cell, index);
    if (result.status == Status::ok || result.predicted) {
        const double slowdown = result.median_ns.value_or(0) / fastestNs_;
        const QColor colour = magnitude_colour(1 - std::log(slowdown) / std::log(widestRatio_));
        painter.fillRect(inner, colour);
        painter.setPen(ink_on(colour));
        draw_if_it_fits(painter, inner,
                        (result.predicted ? "≈" : "") + QString::number(slowdown, 'f', slowdown < 9.95 ? 1 : 0));
    } else {
        const bool is_fault = result.status != Status::invalid && result.status != Status::skipped;
        painter.fillRect(inner, shade(palette(), 0.1));
        painter.setPen(is_fault ? error_colour(palette()) : shade(palette(), 0.6));
        draw_if_it_fits(painter, inner, is_fault ? "×" : "–");
    }
    const bool selected = selection_ == Selection{kernel_, index};
    if (!selected && !kernel.is_best(result)) return;
    painter.setPen(QPen(kernel.is_best(result) ? QColor(Qt::black) : palette().color(QPalette::Highlight), 2));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(inner.adjusted(1, 1, -1, -1));
}

void HeatMap::paintSlice(QPainter& painter, const QRectF& area, i64 z, const Slice& slice) {
    std::set<i64> xs;
    std::set<i64> ys;
    for (const auto& entry : slice) {
        xs.insert(entry.first.first);
        ys.insert(entry.first.second);
    }
    const double line = painter.fontMetrics().height();
    const double left = painter.fontMetrics().horizontalAdvance(QString::number(*ys.rbegin())) + line + 6;
    const QRectF room = area.adjusted(left, 2 * line, -4, -4);
    const QSizeF size(std::min(64.0, room.width() / static_cast<double>(xs.size())),
                      std::min(44.0, room.height() / static_cast<double>(ys.size())));
    const auto offset = [](const std::set<i64>& values, i64 value) {
        return static_cast<double>(std::distance(values.begin(), values.find(value)));
    };
    const auto corner = [&](i64 x, i64 y) {
        return room.topLeft() + QPointF(offset(xs, x) * size.width(), offset(ys, y) * size.height());
    };

    painter.setPen(shade(palette(), 0.8));
    const QString heading =
        report_->kernels[kernel_].global.dimensions == 3 ? tr("x, at z = %1").arg(z) : tr("local size in x");
    painter.drawText(QRectF(room.left(), area.top(), size.width() * static_cast<double>(xs.size()), line),
                     Qt::AlignCenter | Qt::TextDontClip, heading);
    painter.drawText(QRectF(area.left(), room.top(), line, size.height() * static_cast<double>(ys.size())),
                     Qt::AlignCenter, "y");
    double free_from = 0;
    for (const i64 x : xs) {
        const double centre = corner(x, *ys.begin()).x() + size.width() / 2;
        const double half = painter.fontMetrics().horizontalAdvance(QString::number(x)) / 2.0;
        if (centre - half < free_from) continue;
        painter.drawText(QPointF(centre - half, room.top() - 3), QString::number(x));
        free_from = centre + half + 3;
    }
    for (const i64 y : ys)
        if (const double top = corner(*xs.begin(), y).y(); size.height() >= line * 0.7 || is_power_of_two(y))
            painter.drawText(QRectF(area.left(), top, left - 4, size.height()),
                             Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, QString::number(y));
    for (const auto& [shape, index] : slice) paintCell(painter, QRectF(corner(shape.first, shape.second), size), index);
}

void HeatMap::paintScale(QPainter& painter, const QRectF& area) const {
    const QString label = tr("%1: time over the best, 1").arg(qt(label_of(*report_, report_->kernels[kernel_])));
    const QString end = QString::number(widestRatio_, 'f', 1) + (widestRatio_ == slowest_ratio_shown ? "+" : "");
    const double left = area.left() + painter.fontMetrics().horizontalAdvance(label) + 6;
    const double width =
        std::clamp(area.right() - left - painter.fontMetrics().horizontalAdvance(end) - 6, 20.0, 140.0);
    constexpr int steps = 20;
    for (int step = 0; step < steps; ++step)
        painter.fillRect(QRectF(left + width * step / steps, area.center().y() - 5, width / steps + 0.5, 10),
                         magnitude_colour(1 - step / (steps - 1.0)));
    painter.setPen(shade(palette(), 0.8));
    painter.drawText(area, Qt::AlignVCenter, label);
    painter.drawText(area.adjusted(left + width + 6 - area.left(), 0, 0, 0), Qt::AlignVCenter, end);
}

void HeatMap::paintContents(QPainter& painter) {
    cells_.clear();
    if (slices_.empty()) return;
    painter.setFont(smaller(font()));
    const double line = painter.fontMetrics().height() + 6;
    const QRectF area = QRectF(rect()).adjusted(6, 6, -4, -line);
    paintScale(painter, QRectF(area.left(), area.bottom(), area.width(), line));

    const auto count = static_cast<double>(slices_.size());
    const int columns =
        static_cast<int>(std::clamp(std::round(std::sqrt(count * area.width() / area.height() / 1.3)), 1.0, count));
    const QSizeF size(area.width() / columns, area.height() / std::ceil(count / columns));
    int index = 0;
    for (const auto& [z, slice] : slices_) {
        const auto [row, column] = std::div(index++, columns);
        paintSlice(painter, QRectF(area.topLeft() + QPointF(column * size.width(), row * size.height()), size), z,
                   slice);
    }
}

Selection HeatMap::selectionAt(QPointF position) const {
    for (const auto& [cell, index] : cells_)
        if (cell.contains(position)) return {kernel_, index};
    return {};
}

QString HeatMap::tooltipAt(QPointF position) const {
    const Result* const result = selectionAt(position).in(report_);
    return result == nullptr ? QString() : plain_tooltip(describe_result(report_->kernels[kernel_], *result));
}

void HeatMap::mousePressEvent(QMouseEvent* event) {
    if (const Selection selection = selectionAt(event->position()); selection.kernel >= 0) emit picked(selection);
}

}  // namespace wgx
