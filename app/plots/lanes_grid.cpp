#include "app/plots/lanes_grid.hpp"

#include <QMouseEvent>

#include "app/plots/style.hpp"

namespace wgx {

QString LanesGrid::key() const {
    return tr(
        "A row is one operation, and a cell the element that one work-item reaches. The colour changes with the "
        "sector, or in local memory the bank.");
}

void LanesGrid::paintOperation(QPainter& painter, i64 operation, double top) const {
    const Site& site = scene().siteOf(operation);
    const Architecture& architecture = scene().trace->architecture;
    const QRectF row(0, top, width(), cell_.height());
    if (operation == scene().step) painter.fillRect(row, shade(palette(), 0.18));
    painter.setPen(shade(palette(), 0.85));
    painter.drawText(row.adjusted(4, 0, 0, 0), Qt::AlignVCenter, tr("%1: line %2").arg(operation + 1).arg(site.line));
    painter.drawText(row.adjusted(0, 0, -4, 0), Qt::AlignVCenter | Qt::AlignRight, scene().costText(operation));

    std::map<i64, std::size_t> colours;
    for (const LaneAccess& access : scene().footprint->accesses(operation)) {
        const i64 block = site.is_banked ? access.offset / bank_bytes % architecture.banks
                                         : access.offset / architecture.sector_bytes;
        const QColor colour = category_colour(colours.try_emplace(block, colours.size()).first->second);
        const QRectF cell({origin_.x() + static_cast<double>(access.lane - scene().firstItem) * cell_.width(), top},
                          cell_);
        painter.fillRect(cell.adjusted(0, 1, cell_.width() > 5 ? -1 : 0, -1), colour);
        painter.setPen(ink_on(colour));
        if (cell_.width() > 8) draw_if_it_fits(painter, cell, QString::number(access.offset / site.element_bytes));
    }
}

void LanesGrid::paintContents(QPainter& painter) {
    if (scene().operationCount() == 0) return;
    painter.setFont(smaller(font()));
    const QFontMetrics metrics = painter.fontMetrics();
    origin_ =
        QPointF(metrics.horizontalAdvance(tr("%1: line 000").arg(scene().operationCount())) + 8, metrics.height() + 2);
    const double room = width() - origin_.x() - metrics.horizontalAdvance(tr("000 cache lines"));
    cell_ = QSizeF(std::min(70.0, room / static_cast<double>(scene().itemCount)), metrics.height() + 4);
    const i64 rows = std::max<i64>(1, static_cast<i64>((height() - origin_.y()) / cell_.height()));
    firstShown_ = std::clamp(firstShown_, std::max<i64>(0, scene().step - rows + 1), scene().step);

    painter.setPen(shade(palette(), 0.7));
    painter.drawText(QRectF(4, 0, origin_.x(), origin_.y()), Qt::AlignVCenter, tr("work-item"));
    i64 every = 1;
    while (static_cast<double>(every) * cell_.width() < metrics.horizontalAdvance("0000")) every *= 2;
    for (i64 item = 0; item < scene().itemCount; item += every)
        painter.drawText(QPointF(origin_.x() + static_cast<double>(item) * cell_.width() + 1, origin_.y() - 4),
                         QString::number(scene().firstItem + item));
    for (i64 row = 0; row < std::min(rows, scene().operationCount() - firstShown_); ++row)
        paintOperation(painter, firstShown_ + row, origin_.y() + static_cast<double>(row) * cell_.height());
}

std::optional<i64> LanesGrid::operationAt(QPointF position) const {
    const i64 operation = firstShown_ + static_cast<i64>((position.y() - origin_.y()) / cell_.height());
    return position.y() >= origin_.y() && operation < scene().operationCount() ? std::optional(operation)
                                                                               : std::nullopt;
}

QString LanesGrid::tooltipAt(QPointF position) const {
    const auto operation = operationAt(position);
    if (!operation || position.x() < origin_.x()) return {};
    const auto accesses = scene().footprint->accesses(*operation);
    const auto access =
        std::ranges::find(accesses, scene().firstItem + static_cast<i64>((position.x() - origin_.x()) / cell_.width()),
                          &LaneAccess::lane);
    return access == accesses.end() ? QString() : scene().tooltipFor(*operation, *access);
}

void LanesGrid::mousePressEvent(QMouseEvent* event) {
    if (const auto operation = operationAt(event->position())) emit stepPicked(*operation);
}

void LanesGrid::wheelEvent(QWheelEvent* event) {
    emit stepPicked(std::max<i64>(0, scene().step - event->angleDelta().y() / 40));
}

}  // namespace wgx
