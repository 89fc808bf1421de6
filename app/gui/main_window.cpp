#include "app/gui/main_window.hpp"

#include <QCloseEvent>
#include <QDockWidget>
#include <QFileDialog>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QStatusBar>
#include <QStyle>
#include <QToolBar>
#include <QVBoxLayout>

#include "app/gui/device_page.hpp"
#include "app/gui/findings_panel.hpp"
#include "app/gui/memory_page.hpp"
#include "app/gui/occupancy_page.hpp"
#include "app/gui/pickers.hpp"
#include "app/gui/results_page.hpp"
#include "app/gui/setup_panel.hpp"
#include "app/gui/source_panel.hpp"
#include "app/gui/timings_page.hpp"
#include "app/gui/verdict_banner.hpp"
#include "app/plots/style.hpp"
#include "core/experiment/experiment_file.hpp"

namespace wgx {
namespace {

constexpr int message_ms = 8000;

void add_menu_button(QToolBar& bar, QMenu* menu) {
    bar.addAction(menu->menuAction());
    qobject_cast<QToolButton*>(bar.widgetForAction(menu->menuAction()))->setPopupMode(QToolButton::InstantPopup);
}

}  // namespace

MainWindow::MainWindow() : session_(new Session(this)), tabs_(new QTabWidget), viewMenu_(new QMenu(tr("&View"), this)) {
    setAcceptDrops(true);
    resize(1280, 800);
    addPanels();
    addActions();
    for (const auto signal : {&Session::devicesChanged, &Session::experimentReplaced, &Session::experimentEdited,
                              &Session::sweepingChanged, &Session::reportChanged})
        connect(session_, signal, this, &MainWindow::refreshState);
    connect(tabs_, &QTabWidget::currentChanged, this, &MainWindow::refreshState);
    connect(session_, &Session::exported, this,
            [this](const QString& path) { statusBar()->showMessage(tr("Saved %1").arg(path), message_ms); });
    statusBar()->setSizeGripEnabled(false);
    refreshState();
}

void MainWindow::addPanels() {
    const auto addPage = [&](Page* page, const QString& title) {
        tabs_->addTab(page, title);
        connect(page, &Page::exporterChanged, this, &MainWindow::refreshState);
    };
    addPage(new TimingsPage(*session_), tr("&Timings"));
    addPage(new OccupancyPage(*session_), tr("&Occupancy"));
    auto* const memory = new MemoryPage(*session_);
    addPage(memory, tr("&Memory"));
    // A kernel's accesses can be shown before anything is launched; its times come with a sweep.
    connect(session_, &Session::experimentReplaced, this,
            [=, this] { tabs_->setCurrentIndex(session_->showsSavedReport() ? 0 : tabs_->indexOf(memory)); });
    connect(session_, &Session::sweepingChanged, this, [=, this] {
        if (session_->isSweeping() && tabs_->currentWidget() == memory) tabs_->setCurrentIndex(0);
    });
    addPage(new ResultsPage(*session_), tr("Ta&ble"));
    addPage(new DevicePage(*session_), tr("&Device"));
    auto* const centre = new QWidget;
    auto* const layout = new QVBoxLayout(centre);
    layout->setContentsMargins(0, 4, 4, 0);
    layout->addWidget(new VerdictBanner(*session_));
    layout->addWidget(tabs_, 1);
    setCentralWidget(centre);

    const auto addDock = [&](const QString& title, QWidget* panel, Qt::DockWidgetArea area) {
        auto* const dock = new QDockWidget(title, this);
        dock->setObjectName(title);
        dock->setWidget(panel);
        addDockWidget(area, dock);
        viewMenu_->addAction(dock->toggleViewAction());
    };
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    addDock(tr("Set-up"), new SetupPanel(*session_), Qt::LeftDockWidgetArea);
    addDock(tr("Source"), new SourcePanel(*session_), Qt::BottomDockWidgetArea);
    addDock(tr("Findings"), new FindingsPanel(*session_), Qt::BottomDockWidgetArea);
}

QAction* MainWindow::makeAction(const char* name, const QString& text, const QKeySequence& shortcut,
                                const std::function<void()>& triggered) {
    auto* const action = new QAction(text, this);
    action->setObjectName(name);
    action->setShortcut(shortcut);
    connect(action, &QAction::triggered, this, triggered);
    return actions_[name] = action;
}

QMenu* MainWindow::makeExamplesMenu() {
    auto* const menu = new QMenu(tr("E&xamples"), this);
    menu->setObjectName("examples");
    for (const std::string& path : example_files())
        menu->addAction(QFileInfo(qt(path)).baseName(), this, [this, path] { open(qt(path)); });
    return menu;
}

QMenu* MainWindow::makeExportMenu() {
    auto* const menu = new QMenu(tr("&Export"), this);
    actions_["export"] = menu->menuAction();
    const auto add = [&](ExportFormat format, const QString& text) {
        const QString suffix = qt(name_of(format));
        menu->addAction(makeAction(("export-" + name_of(format)).c_str(), text, {}, [=, this] {
            const Page::Exporter exporter = page().exporter();
            const QString path = askForPath(tr("Export"), QString("%1 (*.%2)").arg(suffix.toUpper(), suffix), suffix);
            if (exporter && !path.isEmpty()) session_->exportFile(path.toStdString(), [=] { return exporter(format); });
        }));
    };
    add(ExportFormat::png, tr("Picture as &PNG…"));
    add(ExportFormat::svg, tr("Picture as &SVG…"));
    add(ExportFormat::csv, tr("Data as &CSV…"));
    add(ExportFormat::json, tr("Report as &JSON…"));
    return menu;
}

void MainWindow::addActions() {
    QAction* const openAction = makeAction("open", tr("&Open…"), QKeySequence::Open, [this] {
        open(askForPath(tr("Open"),
                        tr("Kernels, experiments and reports (*.cl *.ocl *.clh *.toml *.json);;All files (*)")));
    });
    QAction* const sweep = makeAction("sweep", tr("&Sweep"), Qt::Key_F5, [this] { session_->sweep(); });
    QAction* const stop = makeAction("stop", tr("S&top"), Qt::Key_Escape, [this] { session_->stop(); });
    openAction->setIcon(style()->standardIcon(QStyle::SP_DialogOpenButton));
    sweep->setIcon(style()->standardIcon(QStyle::SP_MediaPlay));
    sweep->setToolTip(tr("Time and check every local size (F5)"));
    stop->setIcon(style()->standardIcon(QStyle::SP_MediaStop));
    stop->setToolTip(tr("Stop, and keep what was measured (Esc)"));
    QMenu* const examples = makeExamplesMenu();
    QMenu* const exports = makeExportMenu();

    QMenu* const file = menuBar()->addMenu(tr("&File"));
    file->addActions({openAction, examples->menuAction()});
    file->addSeparator();
    file->addActions(
        {makeAction("save", tr("&Save set-up"), QKeySequence::Save, [this] { save(false); }),
         makeAction("save-as", tr("Save set-up &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { save(true); }),
         exports->menuAction()});
    file->addSeparator();
    file->addAction(makeAction("quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { close(); }));
    menuBar()->addMenu(tr("&Run"))->addActions({sweep, stop});
    menuBar()->addMenu(viewMenu_);

    QToolBar* const bar = addToolBar(tr("Main"));
    bar->setObjectName("toolbar");
    bar->setMovable(false);
    bar->setIconSize({16, 16});
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->addAction(openAction);
    add_menu_button(*bar, examples);
    bar->addSeparator();
    bar->addWidget(new QLabel(tr(" Device ")));
    bar->addWidget(new DevicePicker(*session_));
    bar->addWidget(new QLabel(tr("  Kernels: ")));
    bar->addWidget(new KernelPicker(*session_));
    bar->addSeparator();
    bar->addActions({sweep, stop});
    bar->addSeparator();
    add_menu_button(*bar, exports);
}

Page& MainWindow::page() const {
    return *qobject_cast<Page*>(tabs_->currentWidget());
}

void MainWindow::refreshState() {
    const QString name = QFileInfo(qt(session_->path())).fileName();
    setWindowTitle(name.isEmpty() ? "Work-Group Explorer[*]" : name + "[*] – Work-Group Explorer");
    setWindowModified(session_->isModified());
    actions_.at("sweep")->setEnabled(session_->canSweep());
    actions_.at("stop")->setEnabled(session_->isSweeping());
    actions_.at("save")->setEnabled(session_->hasExperiment());
    actions_.at("save-as")->setEnabled(session_->hasExperiment());
    actions_.at("export")->setEnabled(static_cast<bool>(page().exporter()));
}

QString MainWindow::askForPath(const QString& title, const QString& filter, const QString& suffixToSave) {
    const QFileInfo current(qt(session_->path()));
    const bool isExample = std::ranges::count(example_files(), session_->path()) > 0;
    QFileDialog dialog(this, title, isExample || session_->path().empty() ? QDir::currentPath() : current.path(),
                       filter);
    dialog.setFileMode(suffixToSave.isEmpty() ? QFileDialog::ExistingFile : QFileDialog::AnyFile);
    if (!suffixToSave.isEmpty()) {
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix(suffixToSave);
        dialog.selectFile(current.baseName() + "." + suffixToSave);
    }
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

void MainWindow::open(const QString& path) {
    if (!path.isEmpty() && mayDiscard()) session_->open(path.toStdString());
}

bool MainWindow::save(bool askForName) {
    std::string path = session_->path();
    if (askForName || !is_experiment_file(path) || std::ranges::count(example_files(), path) > 0)
        path = askForPath(tr("Save set-up"), tr("Experiments (*.wgx.toml)"), "wgx.toml").toStdString();
    return !path.empty() && session_->saveExperiment(path);
}

bool MainWindow::mayDiscard() {
    if (!session_->isModified()) return true;
    const auto answer =
        QMessageBox::question(this, tr("Save the set-up?"), tr("The set-up has changes that are not saved."),
                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(false));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(mayDiscard());
}

void MainWindow::changeEvent(QEvent* event) {
    // The source may have been edited in another program meanwhile.
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) session_->inspectIfSourceChanged();
    QMainWindow::changeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->urls().value(0).isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event) {
    open(event->mimeData()->urls().value(0).toLocalFile());
}

}  // namespace wgx
