#include "app/gui/main_window.hpp"

#include <QApplication>
#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QMimeData>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabWidget>
#include <QVBoxLayout>

#include "app/engine/examples.hpp"
#include "app/gui/pages/device_page.hpp"
#include "app/gui/pages/memory_page.hpp"
#include "app/gui/pages/occupancy_page.hpp"
#include "app/gui/pages/results_page.hpp"
#include "app/gui/pages/start_page.hpp"
#include "app/gui/pages/timings_page.hpp"
#include "app/gui/panels/findings_panel.hpp"
#include "app/gui/panels/setup_panel.hpp"
#include "app/gui/panels/source_panel.hpp"
#include "app/gui/panels/verdict_banner.hpp"
#include "app/gui/session/preferences.hpp"
#include "app/plots/style.hpp"

namespace wgx {

MainWindow::MainWindow()
    : session_(new Session(this)),
      files_(new FileActions(*session_, *this)),
      tabs_(new QTabWidget),
      centre_(new QStackedWidget),
      startPage_(new StartPage),
      source_(new SourcePanel(*session_)) {
    const Preferences preferences;
    apply_theme(preferences.theme());
    setWindowIcon(application_icon());
    setAcceptDrops(true);
    resize(1280, 800);
    addPages();
    addDocks();
    addFileMenu();
    addEditMenu();
    addRunMenu();
    addViewMenu();
    addHelpMenu();
    addTools();
    statusBar()->setSizeGripEnabled(false);
    defaultLayout_ = saveState();
    restoreGeometry(preferences.geometry());
    workLayout_ = preferences.layout();
    for (QDockWidget* const dock : docks_) dock->hide();

    for (const auto signal : {&Session::devicesChanged, &Session::experimentReplaced, &Session::experimentEdited,
                              &Session::sweepingChanged, &Session::reportChanged})
        connect(session_, signal, this, &MainWindow::refreshState);
    connect(&session_->documents(), &Documents::stateChanged, this, &MainWindow::refreshState);
    connect(tabs_, &QTabWidget::currentChanged, this, &MainWindow::refreshState);
    connect(session_, &Session::announced, this,
            [this](const QString& message) { statusBar()->showMessage(message, 8000); });
    connect(session_, &Session::experimentReplaced, this, [this] {
        showStartPage(false);
        if (!is_example(session_->path())) Preferences().addRecentFile(qt(session_->path()));
    });
    refreshState();
}

/// The panels hold the session, which as the first child would otherwise go before them.
MainWindow::~MainWindow() {
    session_->disconnect();
    session_->documents().disconnect();
}

void MainWindow::addPages() {
    const auto addPage = [&](Page* page, const QString& title) {
        tabs_->addTab(page, title);
        tabs_->setTabToolTip(tabs_->count() - 1, QString("Ctrl+%1").arg(tabs_->count()));
        connect(page, &Page::exporterChanged, this, &MainWindow::refreshState);
    };
    addPage(new TimingsPage(*session_), tr("Timings"));
    addPage(new OccupancyPage(*session_), tr("Occupancy"));
    auto* const memory = new MemoryPage(*session_);
    addPage(memory, tr("Memory"));
    addPage(new ResultsPage(*session_), tr("Table"));
    addPage(new DevicePage(*session_), tr("Device"));
    // A kernel's accesses can be shown before anything is launched; its times come with the first sweep.
    connect(session_, &Session::experimentReplaced, this,
            [=, this] { tabs_->setCurrentIndex(session_->showsSavedReport() ? 0 : tabs_->indexOf(memory)); });
    connect(session_, &Session::sweepingChanged, this, [=, this] {
        if (session_->isSweeping() && !session_->report() && tabs_->currentWidget() == memory)
            tabs_->setCurrentIndex(0);
    });

    connect(startPage_, &StartPage::openRequested, files_, &FileActions::askToOpen);
    connect(startPage_, &StartPage::filePicked, files_, [this](const QString& path) { files_->open(path); });
    connect(startPage_, &StartPage::examplePicked, files_,
            [this](const QString& path) { files_->open(path, Session::AfterOpening::sweep); });
    centre_->addWidget(startPage_);
    centre_->addWidget(tabs_);
    auto* const whole = new QWidget;
    auto* const layout = new QVBoxLayout(whole);
    layout->setContentsMargins(2, 4, 4, 0);
    layout->addWidget(new VerdictBanner(*session_));
    layout->addWidget(centre_, 1);
    setCentralWidget(whole);
}

void MainWindow::addDocks() {
    const auto addDock = [&](const char* name, const QString& title, QWidget* panel, Qt::DockWidgetArea area) {
        auto* const dock = docks_.emplace_back(new QDockWidget(title, this));
        dock->setObjectName(name);
        dock->setWidget(panel);
        addDockWidget(area, dock);
    };
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    addDock("setup-dock", tr("Set-up"), new SetupPanel(*session_), Qt::LeftDockWidgetArea);
    addDock("source-dock", tr("Source"), source_, Qt::BottomDockWidgetArea);
    addDock("findings-dock", tr("Findings"), new FindingsPanel(*session_), Qt::BottomDockWidgetArea);
}

void MainWindow::showStartPage(bool shown) {
    if (shown == (centre_->currentWidget() == startPage_)) return;
    centre_->setCurrentIndex(shown ? 0 : 1);
    if (shown) {
        workLayout_ = saveState();
        for (QDockWidget* const dock : docks_) dock->hide();
    } else if (!restoreState(workLayout_)) {
        resetLayout();
    }
    refreshState();
}

void MainWindow::resetLayout() {
    restoreState(defaultLayout_);
    // That state is from before the window had a size.
    const int lower = std::max(190, height() * 3 / 11);
    resizeDocks({docks_[0]}, {320}, Qt::Horizontal);
    resizeDocks({docks_[1], docks_[2]}, {(width() - 320) * 57 / 100, (width() - 320) * 43 / 100}, Qt::Horizontal);
    resizeDocks({docks_[1]}, {lower}, Qt::Vertical);
}

void MainWindow::focusNextPanel() {
    std::vector<QWidget*> panels{centre_->currentWidget()};
    for (const QDockWidget* const dock : docks_)
        if (dock->isVisible()) panels.push_back(dock->widget());
    const auto current = std::ranges::find_if(
        panels, [](const QWidget* each) { return each->isAncestorOf(QApplication::focusWidget()); });
    QWidget* const next = panels[current == panels.end() ? 0 : (current - panels.begin() + 1) % panels.size()];
    next->activateWindow();
    next->setFocus(Qt::TabFocusReason);
}

Page& MainWindow::page() const {
    return *qobject_cast<Page*>(tabs_->currentWidget());
}

void MainWindow::refreshState() {
    const QString name = QFileInfo(qt(session_->path())).fileName();
    setWindowTitle(name.isEmpty() ? "Work-Group Explorer[*]" : name + "[*] – Work-Group Explorer");
    setWindowModified(session_->isSetupModified() || session_->isSourceModified());
    for (const auto& [action, isEnabled] : conditions_) action->setEnabled(isEnabled());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(files_->mayLeave());
    if (!event->isAccepted()) return;
    session_->discardDrafts();
    Preferences().setWindow(saveGeometry(), centre_->currentWidget() == startPage_ ? workLayout_ : saveState());
}

void MainWindow::changeEvent(QEvent* event) {
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) session_->documents().reread();
    QMainWindow::changeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->urls().value(0).isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event) {
    files_->open(event->mimeData()->urls().value(0).toLocalFile());
}

}  // namespace wgx
