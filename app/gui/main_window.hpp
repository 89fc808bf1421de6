#pragma once

#include <QMainWindow>

#include "app/gui/page.hpp"

class QTabWidget;

namespace wgx {

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();

    Session& session() { return *session_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPanels();
    void addActions();
    QAction* makeAction(const char* name, const QString& text, const QKeySequence& shortcut,
                        const std::function<void()>& triggered);
    QMenu* makeExportMenu();
    QMenu* makeExamplesMenu();
    void refreshState();

    void open(const QString& path);
    bool save(bool askForName);
    /// Offers to save a changed set-up. False if the user would rather go back to it.
    bool mayDiscard();
    /// Empty if the user cancels.
    QString askForPath(const QString& title, const QString& filter, const QString& suffixToSave = {});
    Page& page() const;

    Session* session_;
    QTabWidget* tabs_;
    QMenu* viewMenu_;
    std::map<std::string, QAction*> actions_;
};

}  // namespace wgx
