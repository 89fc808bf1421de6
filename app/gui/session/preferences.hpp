#pragma once

#include <QSettings>

#include "app/gui/widgets/theme.hpp"

namespace wgx {

/// What the app remembers between runs.
class Preferences {
public:
    /// Newest first, less any that have gone.
    QStringList recentFiles() const;
    void addRecentFile(const QString& path);

    Theme theme() const { return static_cast<Theme>(std::clamp(settings_.value("theme").toInt(), 0, 2)); }
    void setTheme(Theme theme) { settings_.setValue("theme", static_cast<int>(theme)); }

    /// The only place, beside a flag, that a launcher may come from.
    QStringList launchers() const { return settings_.value("launchers").toStringList(); }
    void setLaunchers(const QStringList& launchers) { settings_.setValue("launchers", launchers); }

    QByteArray geometry() const { return settings_.value("geometry").toByteArray(); }
    QByteArray layout() const { return settings_.value("layout").toByteArray(); }
    void setWindow(const QByteArray& geometry, const QByteArray& layout);

private:
    QSettings settings_{"workgroup-explorer", "workgroup-explorer"};
};

}  // namespace wgx
