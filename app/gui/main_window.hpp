#pragma once

#include <QMainWindow>

#include "app/gui/file_actions.hpp"
#include "app/gui/widgets/theme.hpp"

class QStackedWidget;
class QTabWidget;

namespace wgx {

class SourcePanel;
class StartPage;

/// Lays the panels out, and joins the menus to the session.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Session& session() { return *session_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPages();
    void addDocks();
    void showStartPage(bool shown);
    void resetLayout();

    /// `enabled` is asked again whenever the session changes.
    QAction* makeAction(const QString& name, const QString& text, const QKeySequence& shortcut,
                        const std::function<void()>& triggered, const std::function<bool()>& enabled = {},
                        std::optional<Glyph> glyph = {});
    QAction* action(const QString& name) const { return findChild<QAction*>(name); }
    void addFileMenu();
    void addEditMenu();
    void addRunMenu();
    void addViewMenu();
    void addHelpMenu();
    void addTools();
    void copy(const std::function<std::string()>& makeText);
    void focusNextPanel();
    void askForLauncher();

    void refreshState();
    Page& page() const;

    Session* session_;
    FileActions* files_;
    QTabWidget* tabs_;
    QStackedWidget* centre_;
    StartPage* startPage_;
    SourcePanel* source_;
    std::vector<QDockWidget*> docks_;
    std::vector<std::pair<QAction*, std::function<bool()>>> conditions_;
    QByteArray defaultLayout_;
    /// The panels' places while the start page has the window to itself.
    QByteArray workLayout_;
};

}  // namespace wgx
