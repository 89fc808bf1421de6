#pragma once

#include <functional>

#include <QIcon>

namespace wgx {

enum class Theme : std::uint8_t { system, light, dark };

void apply_theme(Theme theme);

/// Runs `restyle` now, and whenever the application's palette changes, for as long as `owner` lives.
void follow_theme(QObject& owner, const std::function<void()>& restyle);

enum class Glyph : std::uint8_t {
    open,
    save,
    examples,
    sweep,
    stop,
    repeat,
    pin,
    copy,
    share,
    find,
    undo,
    redo,
    close,
    first,
    previous,
    next,
    pause,
    guess,
    up,
    down
};

/// Drawn in the palette's own colours at any scale.
QIcon icon_of(Glyph glyph);

QIcon application_icon();

}  // namespace wgx
