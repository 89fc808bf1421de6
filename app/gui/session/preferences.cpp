#include "app/gui/session/preferences.hpp"

#include <QFileInfo>

namespace wgx {

QStringList Preferences::recentFiles() const {
    QStringList paths = settings_.value("recent").toStringList();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return paths;
}

void Preferences::addRecentFile(const QString& path) {
    constexpr int mostRecent = 10;
    QStringList paths = QStringList{path} + recentFiles();
    paths.removeDuplicates();
    settings_.setValue("recent", paths.mid(0, mostRecent));
}

void Preferences::setWindow(const QByteArray& geometry, const QByteArray& layout) {
    settings_.setValue("geometry", geometry);
    settings_.setValue("layout", layout);
}

}  // namespace wgx
