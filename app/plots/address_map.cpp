#include "app/plots/address_map.hpp"

#include <cmath>
#include <cstring>
#include <set>

#include <QMouseEvent>

#include "app/plots/style.hpp"

namespace wgx {
namespace {

constexpr double tallest_row = 30;
constexpr double fewest_rows = 8;
constexpr double most_rows_a_pixel = 128;
/// Past this many, addresses are set as pixels and not drawn as rectangles.
constexpr std::size_t most_drawn_cells = 5000;

}  // namespace

AddressMap::AddressMap() {
    setAccessibleName(tr("Address map"));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::OpenHandCursor);
}

QString AddressMap::key() const {
    return tr(
        "One colour is one operation by all the work-items: a solid run is fast, scattered specks are slow. "
        "Hatched: fetched by the current one, but not used.");
}

void AddressMap::indexRows() {
    const std::vector<i64>& offsets = scene().footprint->offsets();
    const i64 rowBytes = scene().rowBytes;
    rows_.clear();
    rowStarts_.clear();
    for (std::size_t i = 0; i < offsets.size(); ++i) {
        if (!rows_.empty() && offsets[i] < (rows_.back() + 1) * rowBytes) continue;
        rows_.push_back(offsets[i] / rowBytes);
        rowStarts_.push_back(i);
    }
    rowStarts_.push_back(offsets.size());
}

QRectF AddressMap::wholeSpan() const {
    return {0, 0, static_cast<double>(scene().rowBytes), std::max(1.0, static_cast<double>(rows_.size()))};
}

QRectF AddressMap::boundsOf(i64 firstStep, i64 lastStep) const {
    const i64 line = scene().trace->architecture.line_bytes;
    QRectF bounds;
    for (i64 step = firstStep; step <= lastStep; ++step)
        for (const LaneAccess& access : scene().footprint->accesses(step)) {
            const auto row = std::ranges::lower_bound(rows_, access.offset / scene().rowBytes) - rows_.begin();
            const i64 column = access.offset % scene().rowBytes / line * line;
            bounds |= QRectF(static_cast<double>(column), static_cast<double>(row), static_cast<double>(line), 1);
        }
    return bounds & wholeSpan();
}

void AddressMap::sceneChanged(const MemoryScene& previous) {
    const MemoryScene& now = scene();
    latest_ = now.footprint->latest_operations(now.step);
    if (now.operationCount() == 0) return;
    const bool sameMemory = previous.trace && previous.buffer == now.buffer && previous.rowBytes == now.rowBytes &&
                            previous.footprint->offsets() == now.footprint->offsets();
    if (!sameMemory) {
        indexRows();
        QRectF opening = boundsOf(std::max<i64>(0, now.step - 32), now.step);
        opening.setHeight(std::max(fewest_rows, opening.height()));
        if (now.rowBytes <= 4 * now.trace->architecture.line_bytes)
            opening = {0, opening.top(), wholeSpan().width(), opening.height()};
        showRange(opening);
    } else if (const QRectF current = boundsOf(now.step, now.step);
               previous.step != now.step && !view_.intersects(current)) {
        showRange({current.topLeft(), view_.size()});
    }
}

void AddressMap::showRange(const QRectF& range) {
    const QRectF whole = wholeSpan();
    const double sector = std::min(whole.width(), static_cast<double>(scene().trace->architecture.sector_bytes));
    const QSizeF size(std::clamp(range.width(), sector, whole.width()),
                      std::clamp(range.height(), 1.0, whole.height()));
    view_ = {{std::clamp(range.left(), 0.0, whole.width() - size.width()),
              std::clamp(range.top(), 0.0, whole.height() - size.height())},
             size};
    update();
}

QRectF AddressMap::plotArea() const {
    const double gutter =
        fontMetrics().horizontalAdvance(
            QString::number(rows_.empty() ? 0 : rows_.back() * scene().rowBytes).leftJustified(4, '0')) +
        10;
    QRectF area = QRectF(rect()).adjusted(gutter, fontMetrics().height() + 2, -6, -4);
    area.setHeight(std::min(area.height(), tallest_row * view_.height()));
    return area;
}

QPointF AddressMap::valueAt(QPointF position) const {
    const QRectF area = plotArea();
    return {view_.left() + (position.x() - area.left()) / area.width() * view_.width(),
            view_.top() + (position.y() - area.top()) / area.height() * view_.height()};
}

std::pair<i64, i64> AddressMap::visibleRows() const {
    return {static_cast<i64>(view_.top()), std::min(std::ssize(rows_), static_cast<i64>(std::ceil(view_.bottom())))};
}

void AddressMap::forEachPiece(i64 offset, i64 bytes, const std::function<void(const QRectF&)>& draw) const {
    const i64 rowBytes = scene().rowBytes;
    for (auto row = std::ranges::lower_bound(rows_, offset / rowBytes);
         row != rows_.end() && *row * rowBytes < offset + bytes; ++row) {
        const auto left = static_cast<double>(std::max<i64>(0, offset - *row * rowBytes));
        const auto right = static_cast<double>(std::min(rowBytes, offset + bytes - *row * rowBytes));
        const QRectF piece(left, static_cast<double>(row - rows_.begin()), right - left, 1);
        if (piece.intersects(view_)) draw(toScreen_.mapRect(piece));
    }
}

void AddressMap::paintCells(QPainter& painter) const {
    const std::vector<i64>& offsets = scene().footprint->offsets();
    const auto [first, end] = visibleRows();
    for (std::size_t i = rowStarts_[first]; i < rowStarts_[end]; ++i) {
        const int operation = latest_[i];
        const QColor colour = operation < 0 ? shade(palette(), 0.13) : category_colour(operation);
        forEachPiece(offsets[i], scene().siteOf(std::max(0, operation)).width, [&](const QRectF& cell) {
            const double gap = std::min(cell.width(), cell.height()) > 7 ? 0.5 : 0;
            painter.fillRect(QRectF(cell.topLeft(), cell.size().expandedTo({1, 1})).adjusted(gap, gap, -gap, -gap),
                             colour);
            if (operation < 0 || cell.height() < painter.fontMetrics().ascent()) return;
            painter.setPen(ink_on(colour));
            draw_if_it_fits(painter, cell, QString::number(operation + 1));
        });
    }
}

void AddressMap::paintPixels(QPainter& painter) const {
    const QRectF area = plotArea();
    QImage image(area.size().toSize().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
    image.fill(0);
    std::array<QRgb, category_count + 1> colours{shade(palette(), 0.13).rgb()};
    for (std::size_t i = 0; i < category_count; ++i) colours[i + 1] = category_colour(i).rgb();
    const std::vector<i64>& offsets = scene().footprint->offsets();
    const double scale = area.width() / view_.width();
    const int width = std::max(1, qRound(scale * static_cast<double>(scene().siteOf(scene().step).width)));
    const auto pixelRow = [&](i64 row) {
        return std::clamp(static_cast<int>((static_cast<double>(row) - view_.top()) * toScreen_.m22()), 0,
                          image.height() - 1);
    };
    const auto [first, end] = visibleRows();
    // Where hundreds of rows share each line of pixels, most would only be painted over.
    const i64 stride = std::max<i64>(1, static_cast<i64>(view_.height() / area.height() / most_rows_a_pixel));
    for (i64 row = round_up(first, stride); row < end; row += stride) {
        const int top = pixelRow(row);
        auto* const line = reinterpret_cast<QRgb*>(image.scanLine(top));
        const double origin = static_cast<double>(rows_[row] * scene().rowBytes) + view_.left();
        for (std::size_t i = rowStarts_[row]; i < rowStarts_[row + 1]; ++i) {
            const double x = (static_cast<double>(offsets[i]) - origin) * scale;
            if (x < 0 || x >= image.width() || (latest_[i] < 0 && line[static_cast<int>(x)] != 0)) continue;
            std::fill_n(line + static_cast<int>(x), std::min(width, image.width() - static_cast<int>(x)),
                        colours[latest_[i] < 0 ? 0 : 1 + latest_[i] % category_count]);
        }
        for (int y = top + 1, bottom = pixelRow(row + 1); y < bottom; ++y)
            std::memcpy(image.scanLine(y), line, image.bytesPerLine());
    }
    painter.drawImage(area.topLeft(), image);
}

void AddressMap::paintBoundaries(QPainter& painter) const {
    const i64 sector = scene().trace->architecture.sector_bytes;
    if (toScreen_.m22() < 2.5) return;
    const bool showsSectors =
        !scene().siteOf(scene().step).is_banked && toScreen_.m11() * static_cast<double>(sector) > 5;
    QList<QLineF> boundaries;
    QList<QLineF> gaps;
    const auto [first, end] = visibleRows();
    for (i64 row = first; row < end; ++row) {
        const auto y = static_cast<double>(row);
        const i64 start = rows_[row] * scene().rowBytes;
        for (i64 at = round_up(start + static_cast<i64>(view_.left()), sector) - start;
             showsSectors && static_cast<double>(at) <= view_.right(); at += sector)
            boundaries << toScreen_.map(QLineF(static_cast<double>(at), y, static_cast<double>(at), y + 1));
        if (row > 0 && rows_[row] != rows_[row - 1] + 1 && toScreen_.m22() > 7)
            gaps << toScreen_.map(QLineF(view_.left(), y, view_.right(), y));
    }
    painter.setPen(QPen(shade(palette(), 0.75), 1));
    painter.drawLines(boundaries);
    painter.setPen(QPen(palette().base(), 3));
    painter.drawLines(gaps);
}

void AddressMap::paintCurrentOperation(QPainter& painter) const {
    const Site& site = scene().siteOf(scene().step);
    if (site.is_banked) return;
    const i64 sector = scene().trace->architecture.sector_bytes;
    std::set<i64> used;
    for (const LaneAccess& access : scene().footprint->accesses(scene().step)) used.insert(access.offset);
    const QBrush hatch(shade(palette(), 0.75), Qt::BDiagPattern);
    const auto hatchBetween = [&](i64 from, i64 to) {
        if (to > from) forEachPiece(from, to - from, [&](const QRectF& piece) { painter.fillRect(piece, hatch); });
    };
    i64 reached = 0;
    for (const i64 offset : used) {
        hatchBetween(reached, std::min(offset, round_up(reached, sector)));
        hatchBetween(std::max(round_up(reached, sector), offset / sector * sector), offset);
        reached = offset + site.width;
    }
    hatchBetween(reached, round_up(reached, sector));
}

void AddressMap::paintLabels(QPainter& painter) const {
    const QRectF area = plotArea();
    const double line = painter.fontMetrics().height();
    painter.setPen(shade(palette(), 0.7));
    painter.drawText(QRectF(0, 0, area.left() - 5, line), Qt::AlignRight, tr("byte"));
    const auto [first, end] = visibleRows();
    for (i64 row = static_cast<i64>(std::ceil(view_.top())),
             stride = static_cast<i64>(std::ceil(line / toScreen_.m22()));
         row < end; row += stride) {
        const double middle =
            std::max(area.top() + line / 2, toScreen_.map(QPointF(0, static_cast<double>(row) + 0.5)).y());
        if (middle + line / 2 > height()) break;
        painter.drawText(QRectF(0, middle - line / 2, area.left() - 5, line), Qt::AlignRight,
                         QString::number(rows_[row] * scene().rowBytes));
    }
    i64 step = scene().trace->architecture.sector_bytes;
    while (static_cast<double>(step) * toScreen_.m11() < 70) step *= 2;
    for (i64 at = round_up(static_cast<i64>(view_.left()), step); static_cast<double>(at) < view_.right(); at += step)
        painter.drawText(QPointF(toScreen_.map(QPointF(static_cast<double>(at), 0)).x() + 2, area.top() - 4),
                         "+" + QString::number(at));
}

void AddressMap::paintContents(QPainter& painter) {
    if (scene().operationCount() == 0) return;
    const QRectF area = plotArea();
    toScreen_ = QTransform::fromTranslate(area.left(), area.top())
                    .scale(area.width() / view_.width(), area.height() / view_.height())
                    .translate(-view_.left(), -view_.top());
    painter.setFont(smaller(font()));
    painter.setRenderHint(QPainter::Antialiasing, false);
    paintLabels(painter);
    painter.setClipRect(area.adjusted(0, 0, 1, 0), Qt::IntersectClip);
    painter.fillRect(area, shade(palette(), 0.04));
    const auto [first, end] = visibleRows();
    rowStarts_[end] - rowStarts_[first] > most_drawn_cells ? paintPixels(painter) : paintCells(painter);
    paintCurrentOperation(painter);
    paintBoundaries(painter);
}

QString AddressMap::tooltipAt(QPointF position) const {
    const QPointF value = valueAt(position);
    if (scene().operationCount() == 0 || !view_.contains(value) || value.y() >= static_cast<double>(rows_.size()))
        return {};
    const i64 byte = rows_[static_cast<std::size_t>(value.y())] * scene().rowBytes + static_cast<i64>(value.x());
    const std::vector<i64>& offsets = scene().footprint->offsets();
    if (const auto place = std::ranges::upper_bound(offsets, byte) - offsets.begin() - 1;
        place >= 0 && latest_[place] >= 0 && byte < offsets[place] + scene().siteOf(latest_[place]).width)
        return scene().tooltipFor(latest_[place], *std::ranges::find(scene().footprint->accesses(latest_[place]),
                                                                     offsets[place], &LaneAccess::offset));
    return plain_tooltip(fmt::format("{}[{}], at byte {}\nNot touched so far", scene().buffer,
                                     byte / scene().siteOf(0).element_bytes, byte));
}

void AddressMap::zoomAbout(QPointF centre, double factor) {
    if (scene().operationCount() == 0) return;
    // The axis with far more in view gives way first, so that a tall span does not lose its columns.
    const double cellsAcross = view_.width() / static_cast<double>(scene().siteOf(0).width);
    const double across = factor < 1 && view_.height() > 2 * cellsAcross ? 1 : factor;
    const double down = factor < 1 && cellsAcross > 16 * view_.height() ? 1 : factor;
    showRange({centre.x() + (view_.left() - centre.x()) * across, centre.y() + (view_.top() - centre.y()) * down,
               view_.width() * across, view_.height() * down});
}

void AddressMap::wheelEvent(QWheelEvent* event) {
    zoomAbout(valueAt(event->position()), std::pow(0.997, event->angleDelta().y()));
}

void AddressMap::mousePressEvent(QMouseEvent* event) {
    grabbed_ = valueAt(event->position());
}

void AddressMap::mouseMoveEvent(QMouseEvent* event) {
    if (scene().operationCount() > 0) showRange(view_.translated(grabbed_ - valueAt(event->position())));
}

void AddressMap::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    if (scene().operationCount() > 0) showRange(wholeSpan());
}

void AddressMap::keyPressEvent(QKeyEvent* event) {
    if (scene().operationCount() == 0) return event->ignore();
    switch (event->key()) {
        case Qt::Key_Plus:
        case Qt::Key_Equal: return zoomAbout(view_.center(), 0.7);
        case Qt::Key_Minus: return zoomAbout(view_.center(), 1 / 0.7);
        case Qt::Key_0: return showRange(wholeSpan());
        case Qt::Key_Left: return showRange(view_.translated(-view_.width() / 4, 0));
        case Qt::Key_Right: return showRange(view_.translated(view_.width() / 4, 0));
        case Qt::Key_Up: return showRange(view_.translated(0, -view_.height() / 4));
        case Qt::Key_Down: return showRange(view_.translated(0, view_.height() / 4));
        default: event->ignore();
    }
}

}  // namespace wgx
