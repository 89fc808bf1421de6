#pragma once

#include <QListWidget>

namespace wgx {

/// A list whose entries are a bold line over wrapped text. Nothing in them is read as markup.
class HeadedList : public QListWidget {
    Q_OBJECT

public:
    HeadedList();

    /// `value` is kept under Qt::UserRole.
    void addEntry(const QString& heading, const QString& text, const QVariant& value);
    /// Quieter text, which cannot be chosen.
    void addNote(const QString& text);
};

}  // namespace wgx
