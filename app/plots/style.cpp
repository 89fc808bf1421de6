#include "app/plots/style.hpp"

#include <algorithm>
#include <array>

namespace wgx {
namespace {

QColor blend(const QColor& from, const QColor& to, double fraction) {
    const auto mix = [&](int a, int b) { return qRound(a + (b - a) * fraction); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

}  // namespace

QString plain_tooltip(const std::string& text) {
    const char* const wrapping = text.size() > 200 ? "pre-wrap" : "pre";
    return text.empty() ? QString()
                        : QString("<p style='white-space:%1'>%2</p>").arg(wrapping, qt(text).toHtmlEscaped());
}

QColor category_colour(std::size_t index) {
    constexpr std::array<QRgb, category_count> colours{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7,
                                                       0x56B4E9, 0xD55E00, 0xF0E442};
    return colours[index % colours.size()];
}

QColor magnitude_colour(double fraction) {
    constexpr std::array<QRgb, 9> stops{0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C,
                                        0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725};
    const double position = std::clamp(fraction, 0.0, 1.0) * (stops.size() - 1);
    const auto lower = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    return blend(stops[lower], stops[lower + 1], position - static_cast<double>(lower));
}

QColor ink_on(const QColor& background) {
    return background.red() * 30 + background.green() * 59 + background.blue() * 11 > 12500 ? Qt::black : Qt::white;
}

QColor shade(const QPalette& palette, double fraction) {
    return blend(palette.color(QPalette::Base), palette.color(QPalette::Text), fraction);
}

QColor error_colour(const QPalette& palette) {
    return palette.color(QPalette::Base).lightness() > 128 ? QColor(0xB3261E) : QColor(0xFF8A80);
}

QPalette light_palette() {
    QPalette palette(QColor(0xEFEFEF), Qt::white);
    palette.setColor(QPalette::Base, Qt::white);
    return palette;
}

QFont smaller(QFont font) {
    font.setPointSizeF(font.pointSizeF() * 0.9);
    return font;
}

void draw_if_it_fits(QPainter& painter, const QRectF& box, const QString& text) {
    if (painter.fontMetrics().horizontalAdvance(text) <= box.width() && painter.fontMetrics().ascent() <= box.height())
        painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
}

void draw_marker(QPainter& painter, std::size_t category, QPointF centre, double radius) {
    const auto at = [&](double x, double y) { return centre + QPointF(x, y) * radius; };
    switch (category % 4) {
        case 0: painter.drawEllipse(centre, radius, radius); break;
        case 1: painter.drawRect(QRectF(at(-0.9, -0.9), at(0.9, 0.9))); break;
        case 2: painter.drawPolygon(QPolygonF{{at(0, -1.3), at(1.3, 0), at(0, 1.3), at(-1.3, 0)}}); break;
        default: painter.drawPolygon(QPolygonF{{at(0, -1.3), at(1.2, 1), at(-1.2, 1)}});
    }
}

}  // namespace wgx
