#include <QClipboard>
#include <QDockWidget>
#include <QListWidget>
#include <QPushButton>

#include "app/gui/panels/source_editor.hpp"
#include "app/gui/session/drafts.hpp"
#include "app/gui/session/preferences.hpp"
#include "app/plots/timing_chart.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "tests/gui/window_fixture.hpp"

namespace wgx::test {
namespace {

constexpr const char* strided_source = "kernel void k(global float* a) {\n    a[8 * get_global_id(0)] = 1;\n}\n";

class Editing : public Window {
protected:
    void open_source(const std::string& text) {
        path = scratch.write("k.cl", text);
        open_file(path);
    }

    SourceEditor& editor() { return child<SourceEditor>("source"); }

    /// Finds `from`, and types `to` over it.
    void retype(const QString& from, const QString& to) {
        child<QAction>("find").trigger();
        type_into("find-text", from);
        ASSERT_EQ(editor().selectedText(), from);
        QTest::keyClicks(&editor(), to);
    }

    std::string margin_of(int line) {
        std::array<char, 16> text{};
        editor().SendScintilla(QsciScintilla::SCI_MARGINGETTEXT, line - 1UL, static_cast<void*>(text.data()));
        return text.data();
    }

    std::string path;
};

TEST_F(Editing, AnEditRefreshesTheMarginAndCanBeUndone) {
    open_source(strided_source);
    wait_until([&] { return margin_of(2) == "12%"; });
    EXPECT_EQ(session().findings().at(0).kind, "uncoalesced");
    retype("8", "1");
    wait_until([&] { return margin_of(2) == "100%"; });
    EXPECT_THAT(session().findings(), testing::IsEmpty());
    EXPECT_EQ(contents_of(path), strided_source);
    EXPECT_TRUE(window.isWindowModified());

    retype("= 1", "= ");
    wait_until([&] { return editor().annotation(1).contains("expected expression"); });
    while (editor().isUndoAvailable()) child<QAction>("undo").trigger();
    EXPECT_EQ(editor().bytes(), strided_source);
    EXPECT_FALSE(window.isWindowModified());
}

TEST_F(Editing, SavingKeepsTheFilesOwnBytes) {
    const std::string original = "\xEF\xBB\xBF// caf\xE9\r\nkernel void k(global int* a) { a[0] = 7; }\r\n";
    open_source(original);
    retype("7", "9");
    QTest::keyClick(&editor(), Qt::Key_Return);
    child<QAction>("save").trigger();
    EXPECT_EQ(contents_of(path), replace_all(original, "7", "9\r\n"));
}

TEST_F(Editing, FollowsAnotherEditorButNeverLosesEitherText) {
    open_source(strided_source);
    type_into("local", "64");
    type_into("global", "4096");
    click("live");
    wait_until([&] { return session().report() && !session().isSweeping(); });
    for (const char* const stride : {"4 *", "2 *"}) {
        const std::string theirs = replace_all(strided_source, "8 *", stride);
        write_file(path, theirs);
        wait_until([&] { return !session().isSweeping() && session().report()->sources.at(path) == theirs; });
        EXPECT_EQ(editor().bytes(), theirs);
    }
    click("live");

    retype("2", "3");
    wait_until([&] { return text_of("verdict").starts_with("Before your last edit"); });
    write_file(path, strided_source);
    child<QAction>("save").trigger();
    EXPECT_EQ(contents_of(path), strided_source);
    wait_until([&] { return text_of("source-notice").starts_with("Another program"); });
    EXPECT_THAT(editor().bytes(), HasSubstr("3 *"));
    QTest::mouseClick(&child<QPushButton>("keep-edits"), Qt::LeftButton);
    child<QAction>("save").trigger();
    EXPECT_THAT(contents_of(path), HasSubstr("3 *"));
}

TEST_F(Editing, UnsavedWorkSurvivesACrash) {
    open_source(strided_source);
    Documents bystander;
    bystander.track({path});
    retype("8", "5");
    type_into("global", "777");
    wait_until([&] {
        std::error_code absent;
        return std::ranges::distance(std::filesystem::directory_iterator(draft_path(path, "").parent_path(), absent)) ==
               2;
    });
    bystander.discardAll();
    // The first window is never told to close, just as in a crash.
    Session next;
    next.open(path);
    wait_until([&] { return next.hasExperiment(); });
    EXPECT_THAT(next.documents().find(path)->text, HasSubstr("5 *"));
    EXPECT_TRUE(next.documents().find(path)->is_recovered);
    EXPECT_EQ(next.experiment().global, "777");
    EXPECT_EQ(next.experiment().locate(next.experiment().source), path);
}

TEST_F(Editing, ComparesWithAPinnedRunAndCopiesCode) {
    open_source(strided_source);
    type_into("local", "32, 64");
    type_into("global", "4096");
    sweep_and_wait();
    click("pin");
    const auto lines = child<TimingChart>().chart()->series().size();
    sweep_and_wait();
    EXPECT_THAT(text_of("contrasts"), AllOf(HasSubstr("baseline 1"), HasSubstr("identical")));
    EXPECT_EQ(child<TimingChart>().chart()->series().size(), lines + 1);
    retype("= 1", "= 2");
    sweep_and_wait();
    EXPECT_THAT(text_of("contrasts"), HasSubstr("outputs DIFFER"));

    child<QAction>("copy-command").trigger();
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
                AllOf(HasSubstr("wgx sweep " + path), HasSubstr("--global 4096 --local 32,64")));
    child<QAction>("copy-python").trigger();
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("class k_launcher"));
}

TEST_F(Editing, AnExampleIsOneClickFromAResultAndIsSavedAsACopy) {
    auto& list = child<QListWidget>("example-list");
    const QListWidgetItem* const item = list.findItems("only its size", Qt::MatchContains).at(0);
    list.scrollToItem(item);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(item).center());
    wait_until([&] { return text_of("verdict").starts_with("Use look_up"); });

    const std::string bundled = contents_of(project_file("kernels/local_argument.cl"));
    choose_file("save", scratch.path("mine.wgx.toml"));
    wait_until([&] { return !session().inspection().sources.empty(); });
    retype("The host", "Our host");
    child<QAction>("save").trigger();
    EXPECT_THAT(contents_of(scratch.path("local_argument.cl")), HasSubstr("Our host"));
    EXPECT_EQ(contents_of(project_file("kernels/local_argument.cl")), bundled);
    EXPECT_THAT(Preferences().recentFiles(), ElementsAre(qt(scratch.path("mine.wgx.toml"))));

    type_into("arg:near_table", "ramp(5, 1)");
    wait_until([&] { return text_of("problem:arg:near_table").find("async_work_group_copy") != std::string::npos; });
}

TEST_F(Editing, CapturesFromAProgramAndSweepsOnARemoteDevice) {
    child<QAction>("capture").trigger();
    type_into("capture-command", qt(captured_host_path()));
    type_into("capture-folder", qt(scratch.path("out")));
    QTest::keyClick(&child<QLineEdit>("capture-folder"), Qt::Key_Return);
    auto& list = child<QListWidget>("captured");
    wait_until([&] { return list.count() > 0; });
    emit list.itemActivated(list.findItems("65536 in groups of 2", Qt::MatchContains).at(0));
    wait_until([&] { return !session().inspection().kernels.empty(); });

    QTimer::singleShot(0, [] {
        QTest::keyClicks(QApplication::activeModalWidget()->findChild<QLineEdit*>(), "env");
        QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Return);
    });
    child<QAction>("add-remote").trigger();
    wait_until([&] { return session().device()->launcher == "env"; });
    EXPECT_THAT(Preferences().launchers(), ElementsAre("env"));
    EXPECT_THAT(session().command(), HasSubstr("--via env"));
    type_into("local", "64");
    child<QAction>("sweep-all").trigger();
    wait_until([&] { return !session().isSweeping(); });
    EXPECT_THAT(text_of("verdict"),
                AllOf(HasSubstr("what your program uses"), HasSubstr("One size for block_sums on all of them")));
}

TEST_F(Editing, RemembersItsLayoutAndNamesEveryControl) {
    open_source(strided_source);
    for (QWidget* const widget : window.findChildren<QWidget*>())
        if (widget->inherits("QLineEdit") || widget->inherits("QComboBox") || widget->inherits("QListWidget")) {
            EXPECT_TRUE(!widget->accessibleName().isEmpty() || !widget->parentWidget()->accessibleName().isEmpty())
                << widget->objectName().toStdString();
        }

    child<QDockWidget>("findings-dock").close();
    window.close();
    MainWindow next;
    next.show();
    next.session().open(path);
    wait_until([&] { return next.session().hasExperiment(); });
    EXPECT_TRUE(next.findChild<QDockWidget*>("source-dock")->isVisible());
    EXPECT_FALSE(next.findChild<QDockWidget*>("findings-dock")->isVisible());
    next.findChild<QAction*>("reset-layout")->trigger();
    EXPECT_TRUE(next.findChild<QDockWidget*>("findings-dock")->isVisible());
}

}  // namespace
}  // namespace wgx::test
