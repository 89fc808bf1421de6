#include "app/plots/banks_view.hpp"

#include "app/plots/style.hpp"

namespace wgx {

QString BanksView::key() const {
    return tr(
        "A column is a bank, and a box a word asked of it, with the first work-item to ask. A bank serves one word a "
        "pass, so a tall stack is a conflict.");
}

void BanksView::paintContents(QPainter& painter) {
    cells_.clear();
    if (scene().operationCount() == 0) return;
    const Site& site = scene().siteOf(scene().step);
    const Architecture& architecture = scene().trace->architecture;
    painter.setPen(shade(palette(), 0.7));
    if (!site.is_banked)
        return painter.drawText(rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap,
                                architecture.banks == 0
                                    ? tr("No banks are modelled for %1.").arg(qt(architecture.title))
                                    : tr("Only local memory has banks, and %1 is %2 memory.")
                                          .arg(qt(site.buffer), qt(name_of(site.space))));

    const auto accesses = scene().footprint->accesses(scene().step);
    std::vector<std::map<i64, LaneAccess>> stacks(architecture.banks);
    std::size_t tallest = 1;
    for (const LaneAccess& access : accesses) {
        if (access.lane / architecture.warp_size != accesses[0].lane / architecture.warp_size) break;
        for (i64 word = access.offset / bank_bytes; word * bank_bytes < access.offset + site.width; ++word) {
            stacks[word % architecture.banks].try_emplace(word, access);
            tallest = std::max(tallest, stacks[word % architecture.banks].size());
        }
    }

    painter.setFont(smaller(font()));
    const double line = painter.fontMetrics().height();
    const QRectF area =
        QRectF(rect()).adjusted(painter.fontMetrics().horizontalAdvance(tr("bank")) + 10, line + 4, -6, -line - 4);
    const QSizeF size(area.width() / static_cast<double>(architecture.banks),
                      std::min(26.0, area.height() / static_cast<double>(tallest)));
    painter.drawText(QRectF(4, 2, width(), line),
                     tr("Operation %1: %2").arg(scene().step + 1).arg(scene().costText(scene().step)));
    painter.drawText(QRectF(4, area.bottom() + 2, area.left(), line), tr("bank"));
    for (std::size_t bank = 0; bank < stacks.size(); ++bank) {
        QRectF cell({area.left() + static_cast<double>(bank) * size.width(), area.bottom() - size.height()}, size);
        painter.fillRect(QRectF(cell.left(), area.top(), size.width() - 1, area.height()), shade(palette(), 0.05));
        painter.setPen(shade(palette(), 0.7));
        if (size.width() > 1.4 * line || bank % 4 == 0)
            painter.drawText(QRectF(cell.left(), area.bottom() + 2, size.width(), line),
                             Qt::AlignCenter | Qt::TextDontClip, QString::number(bank));
        const QColor colour = category_colour(std::ssize(stacks[bank]) > ceil_div(site.width, bank_bytes) ? 5 : 0);
        for (const auto& [word, access] : stacks[bank]) {
            painter.fillRect(cell.adjusted(0, size.height() > 3 ? 1 : 0, -1, 0), colour);
            painter.setPen(ink_on(colour));
            draw_if_it_fits(painter, cell, QString::number(access.lane));
            cells_.emplace_back(cell, access);
            cell.translate(0, -size.height());
        }
    }
}

QString BanksView::tooltipAt(QPointF position) const {
    for (const auto& [cell, access] : cells_)
        if (cell.contains(position) && scene().operationCount() > 0) return scene().tooltipFor(scene().step, access);
    return {};
}

}  // namespace wgx
