#pragma once

#include <QWidget>
#include <Qsci/qscidocument.h>

#include "app/gui/session/session.hpp"

class QComboBox;
class QLabel;
class QPushButton;

namespace wgx {

class FindBar;
class SourceEditor;

/// The kernel's source and its headers, to edit. A saved report's are only shown.
class SourcePanel : public QWidget {
    Q_OBJECT

public:
    explicit SourcePanel(Session& session);

    SourceEditor& editor() { return *editor_; }
    FindBar& findBar() { return *findBar_; }
    QSize sizeHint() const override { return {760, 210}; }

private:
    QWidget* makeNotice();
    std::string shownPath() const;
    void refreshFiles();
    void showFile();
    void showNotice();
    void showFindings();
    void showEfficiencies();
    void goTo(const QString& file, int line);

    Session& session_;
    QComboBox* files_;
    SourceEditor* editor_;
    FindBar* findBar_;
    QWidget* notice_ = nullptr;
    QLabel* noticeText_ = nullptr;
    /// Each file keeps its own history of edits.
    std::map<std::string, QsciDocument> histories_;
    std::string pathInEditor_;
    bool isLoading_ = false;
    int cursorLine_ = -1;
};

}  // namespace wgx
