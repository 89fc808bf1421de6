#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QFileInfo>
#include <QInputDialog>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QStackedWidget>
#include <QTabWidget>
#include <QToolBar>
#include <QToolButton>

#include "app/engine/examples.hpp"
#include "app/gui/capture_dialog.hpp"
#include "app/gui/main_window.hpp"
#include "app/gui/panels/find_bar.hpp"
#include "app/gui/panels/pickers.hpp"
#include "app/gui/panels/source_editor.hpp"
#include "app/gui/panels/source_panel.hpp"
#include "app/gui/session/preferences.hpp"
#include "app/plots/style.hpp"
#include "core/hosting/host_code.hpp"

namespace wgx {
namespace {

QMenu* add_submenu(QMenu& parent, const char* name, const QString& title, Glyph glyph) {
    QMenu* const menu = parent.addMenu(icon_of(glyph), title);
    menu->menuAction()->setObjectName(name);
    menu->menuAction()->setParent(parent.parent());
    return menu;
}

QString menu_text(QString text) {
    return text.replace('&', "&&");
}

constexpr const char* glossary =
    "<p><b>Work-item</b>: one run of the kernel. The <b>global size</b>, or problem size, is how many there are.</p>"
    "<p><b>Work-group</b>: work-items that run on one <b>compute unit</b> and share its <b>local memory</b>. The "
    "<b>local size</b> is its shape.</p>"
    "<p><b>Warp</b>: the work-items, often 32, that a GPU runs in lock-step.</p>"
    "<p><b>Coalescing</b>: a warp's accesses lying side by side, so that few <b>sectors</b> of memory serve them "
    "all.</p>"
    "<p><b>Bank conflict</b>: work-items of a warp queueing for the same part of local memory.</p>"
    "<p><b>Occupancy</b>: the warps on a compute unit, of the most that it can hold. Enough of them hide the waits for "
    "memory.</p>"
    "<p><b>Padding</b>: rounding the global size up, so that the local size divides it.</p>"
    "<p><b>Pilot</b>: a launch of a few groups, to see whether a size is worth launching in full.</p>";

}  // namespace

QAction* MainWindow::makeAction(const QString& name, const QString& text, const QKeySequence& shortcut,
                                const std::function<void()>& triggered, const std::function<bool()>& enabled,
                                std::optional<Glyph> glyph) {
    auto* const action = new QAction(text, this);
    action->setObjectName(name);
    action->setShortcut(shortcut);
    if (glyph) action->setIcon(icon_of(*glyph));
    if (enabled) conditions_.emplace_back(action, enabled);
    connect(action, &QAction::triggered, this, triggered);
    return action;
}

void MainWindow::addFileMenu() {
    const auto hasExperiment = [this] { return session_->hasExperiment(); };
    QMenu* const menu = menuBar()->addMenu(tr("&File"));
    menu->addAction(makeAction(
        "open", tr("&Open…"), QKeySequence::Open, [this] { files_->askToOpen(); }, {}, Glyph::open));
    QMenu* const recent = menu->addMenu(tr("Open &recent"));
    connect(menu, &QMenu::aboutToShow, recent, [=, this] {
        recent->clear();
        for (const QString& path : Preferences().recentFiles())
            recent->addAction(menu_text(path), this, [=, this] { files_->open(path); });
        recent->setEnabled(!recent->isEmpty());
    });
    menu->addAction(makeAction("capture", tr("&Capture from a program…"), {},
                               [this] { (new CaptureDialog(*files_, this))->show(); }));
    QMenu* const bundled = add_submenu(*menu, "examples", tr("E&xamples"), Glyph::examples);
    for (const Example& example : examples())
        bundled->addAction(menu_text(qt(example.title)), this,
                           [this, path = qt(example.path)] { files_->open(path, Session::AfterOpening::sweep); });
    menu->addSeparator();
    menu->addAction(makeAction(
        "save", tr("&Save"), QKeySequence::Save, [this] { files_->save(); }, hasExperiment, Glyph::save));
    menu->addAction(makeAction(
        "save-as", tr("Save set-up &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { files_->saveSetupAs(); },
        hasExperiment));
    menu->addAction(makeAction(
        "revert", tr("Re&vert the set-up"), {}, [this] { session_->revertSetup(); },
        [this] { return session_->isSetupModified(); }));

    QMenu* const exports = add_submenu(*menu, "export", tr("&Export"), Glyph::share);
    conditions_.emplace_back(exports->menuAction(), [this] { return static_cast<bool>(page().exporter()); });
    const auto addExport = [&](ExportFormat format, const QString& text) {
        exports->addAction(makeAction(qt("export-" + name_of(format)), text, {},
                                      [=, this] { files_->exportAs(format, page().exporter()); }));
    };
    addExport(ExportFormat::png, tr("Picture as &PNG…"));
    addExport(ExportFormat::svg, tr("Picture as &SVG…"));
    addExport(ExportFormat::csv, tr("Data as &CSV…"));
    addExport(ExportFormat::json, tr("Report as &JSON…"));
    exports->addAction(makeAction(
        "export-t4", tr("Results as &T4…"), {}, [this] { files_->exportAs(ExportFormat::t4, page().Page::exporter()); },
        [this] { return static_cast<bool>(page().Page::exporter()); }));
    menu->addSeparator();
    menu->addAction(makeAction("quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { close(); }));
}

void MainWindow::copy(const std::function<std::string()>& makeText) {
    try {
        QApplication::clipboard()->setText(qt(makeText()));
        emit session_->announced(session_->isSourceModified() ? tr("Copied. Save the source before you use it.")
                                                              : tr("Copied."));
    } catch (const Error& error) {
        emit session_->announced(error.what());
    }
}

void MainWindow::addEditMenu() {
    const auto hasExperiment = [this] { return session_->hasExperiment(); };
    SourceEditor* const editor = &source_->editor();
    FindBar* const finder = &source_->findBar();
    QMenu* const menu = menuBar()->addMenu(tr("&Edit"));
    menu->addAction(makeAction(
        "undo", tr("&Undo"), QKeySequence::Undo, [=] { editor->undo(); }, [=] { return editor->isUndoAvailable(); },
        Glyph::undo));
    menu->addAction(makeAction(
        "redo", tr("&Redo"), Qt::CTRL | Qt::SHIFT | Qt::Key_Z, [=] { editor->redo(); },
        [=] { return editor->isRedoAvailable(); }, Glyph::redo));
    connect(menu, &QMenu::aboutToShow, this, &MainWindow::refreshState);
    menu->addSeparator();
    const auto find = [=, this] {
        source_->parentWidget()->show();
        finder->begin();
    };
    menu->addAction(makeAction("find", tr("&Find…"), QKeySequence::Find, find, hasExperiment, Glyph::find));
    menu->addAction(makeAction(
        "find-next", tr("Find &next"), Qt::Key_F3, [=] { finder->findAgain(true); }, hasExperiment));
    menu->addAction(makeAction(
        "find-previous", tr("Find &previous"), Qt::SHIFT | Qt::Key_F3, [=] { finder->findAgain(false); },
        hasExperiment));
    menu->addSeparator();

    QMenu* const copies = add_submenu(*menu, "copy", tr("&Copy"), Glyph::copy);
    conditions_.emplace_back(copies->menuAction(), hasExperiment);
    copies->addAction(makeAction("copy-command", tr("The &wgx command"), {},
                                 [this] { copy([this] { return session_->command(); }); }));
    const auto addHostCode = [&](const char* name, const QString& text, HostLanguage language) {
        const auto code = [=, this] {
            return host_code(*session_->kernelInFocus(), session_->report()->device.name, language);
        };
        copies->addAction(makeAction(
            name, text, {}, [=, this] { copy(code); },
            [this] { return !session_->isSweeping() && session_->kernelInFocus() != nullptr; }));
    };
    addHostCode("copy-c", tr("Host code in &C"), HostLanguage::c);
    addHostCode("copy-cpp", tr("Host code in C&++"), HostLanguage::cpp);
    addHostCode("copy-python", tr("Host code for &PyOpenCL"), HostLanguage::python);
}

void MainWindow::askForLauncher() {
    const QString launcher =
        QInputDialog::getText(this, tr("Add a remote device"),
                              tr("A command that reaches the machine without asking for a password, such as ssh HOST "
                                 "or srun --gpus=1.\nwgx-worker must be installed there."))
            .trimmed();
    if (launcher.isEmpty()) return;
    emit session_->announced(tr("Connecting…"));
    session_->addRemoteDevices(launcher.toStdString(), [=, this](int first) {
        if (Preferences preferences; !preferences.launchers().contains(launcher))
            preferences.setLaunchers(preferences.launchers() << launcher);
        emit session_->announced(tr("Connected."));
        if (!session_->isSweeping()) session_->chooseDevice(first);
    });
}

void MainWindow::addRunMenu() {
    QMenu* const menu = menuBar()->addMenu(tr("&Run"));
    const auto add = [&](QAction* action, const QString& help) {
        action->setToolTip(action->shortcut().isEmpty() ? help
                                                        : QString("%1 (%2)").arg(help, action->shortcut().toString()));
        menu->addAction(action);
        return action;
    };
    add(makeAction(
            "sweep", tr("&Sweep"), Qt::Key_F5, [this] { session_->sweep(); }, [this] { return session_->canSweep(); },
            Glyph::sweep),
        tr("Time and check every local size"));
    menu->addAction(makeAction(
        "sweep-all", tr("Sweep on &every device"), Qt::SHIFT | Qt::Key_F5,
        [this] { session_->sweep(Session::Devices::all); },
        [this] { return session_->canSweep() && session_->devices()->size() > 1; }));
    add(makeAction(
            "stop", tr("S&top"), Qt::Key_Escape, [this] { session_->stop(); },
            [this] { return session_->isSweeping(); }, Glyph::stop),
        tr("Stop, and keep what was measured"));
    QAction* const live = add(makeAction(
                                  "live", tr("Sweep on each &change"), Qt::CTRL | Qt::Key_L,
                                  [this] { session_->setLive(action("live")->isChecked()); },
                                  [this] { return session_->hasExperiment(); }, Glyph::repeat),
                              tr("Sweep again after each edit, here or in another editor"));
    live->setCheckable(true);
    live->setIconText(tr("Live"));
    connect(session_, &Session::experimentReplaced, live, [=] { live->setChecked(false); });
    menu->addSeparator();
    add(makeAction(
            "pin", tr("&Pin as a baseline"), Qt::CTRL | Qt::Key_B, [this] { session_->pin(); },
            [this] { return session_->canPin(); }, Glyph::pin),
        tr("Compare later runs with this one"))
        ->setIconText(tr("Pin"));
    menu->addAction(
        makeAction("pin-file", tr("Compare with a saved &report…"), {}, [this] { files_->askForBaseline(); }));
    menu->addAction(makeAction(
        "unpin", tr("Clear the &baselines"), {}, [this] { session_->unpinAll(); },
        [this] { return !session_->baselineTitles().empty(); }));
    menu->addSeparator();
    const auto isIdle = [this] { return session_->devices() && !session_->isSweeping(); };
    menu->addAction(makeAction(
        "add-remote", tr("Add a remote &device…"), {}, [this] { askForLauncher(); }, isIdle));
    const auto forget = [this] {
        Preferences().setLaunchers({});
        session_->dropRemoteDevices();
    };
    menu->addAction(makeAction("forget-remote", tr("&Forget the remote devices"), {}, forget, isIdle));
}

void MainWindow::addViewMenu() {
    QMenu* const menu = menuBar()->addMenu(tr("&View"));
    const auto isWorking = [this] { return centre_->currentWidget() == tabs_; };
    menu->addAction(
        makeAction("start", tr("&Start page"), Qt::CTRL | Qt::Key_0, [=, this] { showStartPage(isWorking()); }));
    for (int tab = 0; tab < tabs_->count(); ++tab)
        menu->addAction(makeAction(QString("tab-%1").arg(tab), tabs_->tabText(tab),
                                   QKeySequence(tabs_->tabToolTip(tab)), [=, this] {
                                       showStartPage(false);
                                       tabs_->setCurrentIndex(tab);
                                   }));
    menu->addSeparator();
    for (const QDockWidget* const dock : docks_) {
        menu->addAction(dock->toggleViewAction());
        conditions_.emplace_back(dock->toggleViewAction(), isWorking);
    }
    menu->addAction(makeAction("next-panel", tr("Go to the &next panel"), Qt::Key_F6, [this] { focusNextPanel(); }));
    menu->addAction(makeAction(
        "reset-layout", tr("&Reset the layout"), {}, [this] { resetLayout(); }, isWorking));
    menu->addSeparator();
    auto* const themes = new QActionGroup(this);
    const auto addTheme = [&](const char* name, const QString& text, Theme theme) {
        QAction* const choice = themes->addAction(makeAction(name, text, {}, [=] {
            apply_theme(theme);
            Preferences().setTheme(theme);
        }));
        choice->setCheckable(true);
        choice->setChecked(Preferences().theme() == theme);
    };
    addTheme("theme-system", tr("The desktop's &colours"), Theme::system);
    addTheme("theme-light", tr("&Light"), Theme::light);
    addTheme("theme-dark", tr("&Dark"), Theme::dark);
    menu->addActions(themes->actions());
}

void MainWindow::addHelpMenu() {
    QMenu* const menu = menuBar()->addMenu(tr("&Help"));
    menu->addAction(
        makeAction("terms", tr("&Terms"), Qt::Key_F1, [this] { QMessageBox::about(this, tr("Terms"), glossary); }));
    menu->addAction(makeAction("about", tr("&About"), {}, [this] {
        QMessageBox::about(
            this, tr("About"),
            tr("Work-Group Explorer %1\n\nFinds the work-group size that an OpenCL kernel should use, and "
               "says why.\n\nFree software, under the GPL, version 3.")
                .arg(WGX_VERSION));
    }));
}

void MainWindow::addTools() {
    QToolBar* const bar = addToolBar(tr("Main"));
    bar->setObjectName("toolbar");
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    bar->setIconSize({16, 16});
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    const auto add = [&](std::initializer_list<const char*> names) {
        for (const char* const name : names) {
            bar->addAction(action(name));
            qobject_cast<QToolButton*>(bar->widgetForAction(action(name)))->setPopupMode(QToolButton::InstantPopup);
        }
        bar->addSeparator();
    };
    add({"open", "examples"});
    bar->addWidget(new QLabel(tr(" Device ")));
    bar->addWidget(new DevicePicker(*session_));
    bar->addWidget(new QLabel(tr("  Kernels: ")));
    bar->addWidget(new KernelPicker(*session_));
    bar->addSeparator();
    add({"sweep", "stop", "live"});
    add({"pin", "copy", "export"});
}

}  // namespace wgx
