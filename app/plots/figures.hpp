#pragma once

#include <string>

#include <QByteArray>
#include <QString>

namespace wgx {

/// Draws "timings" or "occupancy" from its report's JSON, or "memory" from its packed report, as "png" or "svg".
/// The page is light and of a fixed size, whatever the window is.
QByteArray render_figure(const QString& figure, const QString& format, const std::string& report);

}  // namespace wgx
