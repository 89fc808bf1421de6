#pragma once

#include <QWidget>

#include "app/gui/session.hpp"

class QComboBox;
class QsciScintilla;

namespace wgx {

/// The kernel's source and its headers, with build errors and findings beneath their lines.
class SourcePanel : public QWidget {
    Q_OBJECT

public:
    explicit SourcePanel(Session& session);

    QSize sizeHint() const override { return {760, 190}; }

private:
    void refreshFiles();
    void showFile();
    void annotate();
    void goTo(const QString& file, int line);

    Session& session_;
    QComboBox* files_;
    QsciScintilla* text_;
    std::vector<Finding> annotated_;
    int cursorLine_ = -1;
};

}  // namespace wgx
