#pragma once

#include <string>

#include <QByteArray>
#include <QString>

namespace wgx {

/// Draws `figure` ("timings") from its report's JSON, on a light page of a fixed size, as "png" or "svg".
QByteArray render_figure(const QString& figure, const QString& format, const std::string& json);

}  // namespace wgx
