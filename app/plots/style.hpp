#pragma once

#include <QColor>
#include <QPainter>
#include <QPalette>
#include <QString>

namespace wgx {

inline QString qt(const std::string& text) {
    return QString::fromStdString(text);
}

/// Text that Qt will show as it is, line breaks included, even if it looks like markup.
QString plain_tooltip(const std::string& text);

/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
QColor category_colour(std::size_t index);
inline constexpr std::size_t category_count = 7;

/// Viridis, from 0 (dark) to 1 (bright).
QColor magnitude_colour(double fraction);

/// Black or white, whichever reads better on `background`.
QColor ink_on(const QColor& background);

/// A colour `fraction` of the way from the palette's background to its text.
QColor shade(const QPalette& palette, double fraction);

QColor error_colour(const QPalette& palette);

QPalette light_palette();

QFont smaller(QFont font);

/// Centred, or not at all.
void draw_if_it_fits(QPainter& painter, const QRectF& box, const QString& text);

/// A category's own shape, so that colour is never the only sign.
void draw_marker(QPainter& painter, std::size_t category, QPointF centre, double radius);

}  // namespace wgx
