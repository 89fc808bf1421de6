#pragma once

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QSettings>
#include <QTabBar>
#include <QTest>
#include <QToolBar>

#include "app/gui/main_window.hpp"
#include "app/plots/style.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {

/// Drives the real window with keys and clicks, as a user would.
class Window : public testing::Test {
protected:
    void SetUp() override {
        window.show();
        ASSERT_TRUE(QTest::qWaitForWindowExposed(&window));
        wait_until([&] { return session().devices().has_value(); });
        auto& picker = child<QComboBox>("device");
        picker.showPopup();
        picker.view()->setCurrentIndex(picker.model()->index(picker.findText("(CPU)", Qt::MatchEndsWith), 0));
        QTest::keyClick(picker.view(), Qt::Key_Return);
        ASSERT_EQ(session().device()->type, DeviceType::cpu);
    }

    Session& session() { return window.session(); }

    void wait_until(const std::function<bool()>& condition) {
        if (!QTest::qWaitFor(condition, 60'000))
            throw Error("gave up waiting; the window says: " + text_of("verdict") + text_of("problem"));
    }

    template <class Widget>
    Widget& child(const QString& name = {}) {
        wait_until([&] { return window.findChild<Widget*>(name) != nullptr; });
        return *window.findChild<Widget*>(name);
    }

    std::string text_of(const QString& label) { return window.findChild<QLabel*>(label)->text().toStdString(); }

    void type_into(const QString& setting, const QString& text) {
        auto& editor = child<QLineEdit>(setting);
        editor.selectAll();
        QTest::keyClick(&editor, Qt::Key_Delete);
        QTest::keyClicks(&editor, text);
    }

    void click(const QString& action) {
        QTest::mouseClick(child<QToolBar>("toolbar").widgetForAction(&child<QAction>(action)), Qt::LeftButton);
    }

    void open_tab(const QString& title) {
        if (child<QWidget>("example-list").isVisible()) child<QAction>("start").trigger();
        auto& tabs = *window.centralWidget()->findChild<QTabBar*>();
        for (int i = 0; i < tabs.count(); ++i)
            if (tabs.tabText(i).remove('&') == title)
                QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(i).center());
    }

    /// Chooses a menu's action, and types `path` into the file dialog that it opens.
    void choose_file(const QString& action, const std::string& path) {
        QTimer::singleShot(0, [&] {
            auto& name = *QApplication::activeModalWidget()->findChild<QLineEdit*>("fileNameEdit");
            name.setText(qt(path));
            QTest::keyClick(&name, Qt::Key_Return);
        });
        child<QAction>(action).trigger();
    }

    void open_file(const std::string& path) {
        choose_file("open", path);
        wait_until([&] { return session().path() == path && !session().inspection().sources.empty(); });
    }

    std::string export_to(const std::string& name) {
        choose_file(qt("export-" + name.substr(name.rfind('.') + 1)), scratch.path(name));
        wait_until([&] { return std::filesystem::exists(scratch.path(name)); });
        return contents_of(scratch.path(name));
    }

    void sweep_and_wait() {
        click("sweep");
        ASSERT_TRUE(session().isSweeping());
        wait_until([&] { return !session().isSweeping(); });
    }

    Scratch scratch;
    /// Each test starts with no preferences and no drafts.
    bool isFresh = (QSettings("workgroup-explorer", "workgroup-explorer").clear(),
                    qputenv("XDG_DATA_HOME", scratch.path("data").c_str()));
    MainWindow window;
};

}  // namespace wgx::test
