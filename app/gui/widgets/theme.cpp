#include "app/gui/widgets/theme.hpp"

#include <array>

#include <QApplication>
#include <QIconEngine>
#include <QStyle>
#include <QSvgRenderer>
#include <QToolTip>

#include "app/plots/style.hpp"
#include "embedded/icon_svg.hpp"

namespace wgx {
namespace {

QPalette dark_palette() {
    QPalette palette(QColor(0x2B2D30), QColor(0x2B2D30));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, QColor(0xE6E6E6));
        palette.setColor(QPalette::Disabled, role, QColor(0x85888C));
    }
    palette.setColor(QPalette::Base, QColor(0x1E1F22));
    palette.setColor(QPalette::AlternateBase, QColor(0x26282B));
    palette.setColor(QPalette::ToolTipBase, QColor(0x3A3D41));
    palette.setColor(QPalette::PlaceholderText, QColor(0x9A9DA1));
    palette.setColor(QPalette::Highlight, QColor(0x2F6FB3));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, QColor(0x56B4E9));
    palette.setColor(QPalette::Disabled, QPalette::Light, QColor(0x2B2D30));
    return palette;
}

/// Draws an SVG document that `document` makes for the icon's mode.
class VectorIcon : public QIconEngine {
public:
    explicit VectorIcon(std::function<QString(QIcon::Mode)> document) : document_(std::move(document)) {}

    QIconEngine* clone() const override { return new VectorIcon(document_); }
    QList<QSize> availableSizes(QIcon::Mode /*mode*/, QIcon::State /*state*/) override {
        return {{32, 32}, {128, 128}};
    }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        QSvgRenderer(document_(mode).toUtf8()).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    std::function<QString(QIcon::Mode)> document_;
};

/// Strokes on a grid of 16, in the order of `Glyph`.
constexpr std::array glyph_paths{"M1.5 13V3h4l1.5 2h6v2M1.5 13l2-6h11l-2 6z",
                                 "M2.5 2.5h9l2 2v9h-11zM5 2.5V6h5V2.5M5 13.5V9h6v4.5",
                                 "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z",
                                 "M4 2.5v11l9-5.5z",
                                 "M3.5 3.5h9v9h-9z",
                                 "M13 6A5.3 5.3 0 0 0 3 6M3 10a5.3 5.3 0 0 0 10 0M13.5 2.5V6H10M2.5 13.5V10H6",
                                 "M5 2h6M6 2v5l-2.5 3h9L10 7V2M8 10v4.5",
                                 "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
                                 "M8 10V2M5 5l3-3 3 3M2.5 9v4.5h11V9",
                                 "M7 2.5a4.5 4.5 0 1 0 0.01 0M10.5 10.5L14 14",
                                 "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H6",
                                 "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h4",
                                 "M4 4l8 8M12 4l-8 8",
                                 "M3.5 3v10M12 3L6.5 8l5.5 5",
                                 "M10.5 3L5 8l5.5 5",
                                 "M5.5 3L11 8l-5.5 5",
                                 "M5.5 3v10M10.5 3v10",
                                 "M8 1.5a6.5 6.5 0 1 0 0.01 0M6 6.3a2 2 0 1 1 3 1.7q-1 0.5-1 1.3M8 11.4v0.1",
                                 "M3 10.5L8 5l5 5.5",
                                 "M3 5.5L8 11l5-5.5"};

}  // namespace

void apply_theme(Theme theme) {
    static const QPalette system = QApplication::palette();
    static const QString system_style = QApplication::style()->name();
    // A desktop's own style may ignore the palette.
    if (const QString style = theme == Theme::system ? system_style : "fusion"; style != QApplication::style()->name())
        QApplication::setStyle(style);
    QApplication::setPalette(theme == Theme::system ? system : theme == Theme::dark ? dark_palette() : light_palette());
    QToolTip::setPalette(QApplication::palette());
}

void follow_theme(QObject& owner, const std::function<void()>& restyle) {
    restyle();
    QT_IGNORE_DEPRECATIONS(
        QObject::connect(qApp, &QGuiApplication::paletteChanged, &owner, restyle, Qt::QueuedConnection);)
}

QIcon icon_of(Glyph glyph) {
    return QIcon(new VectorIcon([glyph](QIcon::Mode mode) {
        const QColor colour = shade(QApplication::palette(), mode == QIcon::Disabled ? 0.35 : 0.8);
        return QString(
                   "<svg viewBox='0 0 16 16'><path d='%1' fill='none' stroke='%2' stroke-width='1.3' "
                   "stroke-linecap='round' stroke-linejoin='round'/></svg>")
            .arg(glyph_paths.at(static_cast<std::size_t>(glyph)), colour.name());
    }));
}

QIcon application_icon() {
    return QIcon(new VectorIcon([](QIcon::Mode) { return qt(std::string(embedded::icon_svg)); }));
}

}  // namespace wgx
