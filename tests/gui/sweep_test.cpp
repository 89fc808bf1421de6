#include <QHeaderView>
#include <QTableView>
#include <Qsci/qsciscintilla.h>

#include "app/plots/heat_map.hpp"
#include "app/plots/timing_chart.hpp"
#include "core/base/text.hpp"
#include "core/experiment/experiment_file.hpp"
#include "tests/gui/window_fixture.hpp"

namespace wgx::test {
namespace {

TEST_F(Window, OpensSweepsAndExports) {
    open_file(case_file("macro_tile"));
    type_into("defines", "TILE={local.x}");
    type_into("global", "192 x 192");
    type_into("local", "8x8, 16x16, 32x32, 5x5");
    type_into("arg:in", "random(global.size)");
    type_into("arg:out", "zeros(global.size)");
    type_into("arg:width", "global.x");
    sweep_and_wait();
    EXPECT_THAT(text_of("verdict"), HasSubstr("Use macro_tile with local size"));
    EXPECT_TRUE(child<HeatMap>().isVisible());

    const auto lines = split(trim(export_to("r.csv")), '\n');
    ASSERT_EQ(lines.size(), 5);
    EXPECT_THAT(lines[2], testing::StartsWith("macro_tile,16x16,16,16,1,,192x192,192x192,144,ok,"));
    EXPECT_THAT(lines[4], HasSubstr("5 does not divide"));
    export_to("r.png");
    const QImage picture(qt(scratch.path("r.png")));
    ASSERT_EQ(picture.width(), 2400);
    int seriesPixels = 0;
    for (int y = 0; y < picture.height(); ++y)
        seriesPixels += picture.pixelColor(picture.width() / 2, y) == category_colour(0) ? 1 : 0;
    EXPECT_GT(seriesPixels, 0);
    EXPECT_THAT(export_to("r.svg"), HasSubstr("local size in x"));
    export_to("r.json");

    choose_file("save", scratch.path("set-up.wgx.toml"));
    EXPECT_THAT(sizes_with(sweep(scratch.path("set-up.wgx.toml"), ""), Status::ok),
                ElementsAre("8x8", "16x16", "32x32"));

    const std::string verdict = text_of("verdict");
    open_file(scratch.path("r.json"));
    EXPECT_EQ(text_of("verdict"), verdict);
    EXPECT_EQ(child<QLineEdit>("arg:width").text(), "global.x");
}

TEST_F(Window, ShowsGuessesAndTakesOverrides) {
    open_file(case_file("structs"));
    EXPECT_EQ(child<QLineEdit>("arg:settings.count").placeholderText(), "global.x");
    EXPECT_THAT(child<QLineEdit>("arg:settings.count").accessibleDescription().toStdString(),
                HasSubstr("tested against it at line 7"));
    type_into("arg:settings.scale", "2");
    type_into("local", "64");
    sweep_and_wait();
    EXPECT_EQ(session().report()->kernels.at(0).arguments.at(0).spec, "{scale=2, count=global.x}");
    EXPECT_THAT(text_of("verdict"), HasSubstr("Use structs with local size 64"));
}

TEST_F(Window, SharesOneSelectionAndZooms) {
    open_file(project_file("tests/data/h100-report-format-1.json"));
    auto& chart = child<TimingChart>();
    QTest::qWait(50);
    const Result target = row_of(session().report()->kernels.at(1), "8");
    const QPoint point = chart.positionOf({3, std::log2(target.median_ns.value())}).toPoint();
    QTest::mouseClick(chart.viewport(), Qt::LeftButton, {}, point);
    ASSERT_NE(session().selection().in(session().report()), nullptr);
    EXPECT_EQ(session().selection().in(session().report())->median_ns, target.median_ns);

    const QRectF whole = chart.visibleRange();
    QTest::keyClick(&chart, Qt::Key_Plus);
    EXPECT_LT(chart.visibleRange().width(), whole.width());
    QTest::mouseDClick(chart.viewport(), Qt::LeftButton, {}, point);
    EXPECT_EQ(chart.visibleRange(), whole);

    open_tab("Table");
    auto& table = child<QTableView>("results");
    EXPECT_EQ(table.currentIndex().siblingAtColumn(1).data(), "8");
    constexpr int medianColumn = 10;
    QTest::mouseClick(table.horizontalHeader()->viewport(), Qt::LeftButton, {},
                      {table.columnViewportPosition(medianColumn) + 15, 5});
    EXPECT_EQ(table.model()->index(0, 0).data(), "rms_column");
    EXPECT_EQ(table.model()->index(table.model()->rowCount() - 1, 1).data(), "1");
}

TEST_F(Window, ShowsErrorsInPlaceAndLosesNothing) {
    const std::string source = scratch.write("k.cl", "kernel void k(global int* out) {\n    out[0] = ;\n}\n");
    open_file(source);
    EXPECT_THAT(child<QsciScintilla>("source").annotation(1).toStdString(), HasSubstr("expected expression"));

    scratch.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = 1; }");
    type_into("global", "64");
    type_into("arg:out", "zeros(64*)");
    wait_until([&] { return text_of("problem:arg:out").starts_with("Expected a number"); });
    EXPECT_EQ(child<QsciScintilla>("source").annotation(1), "");

    session().open(scratch.path("absent.cl"));
    wait_until([&] { return text_of("problem").find("No such file") != std::string::npos; });
    EXPECT_EQ(child<QLineEdit>("arg:out").text(), "zeros(64*)");
    EXPECT_EQ(session().experiment().global, "64");
}

TEST_F(Window, StopsAnEndlessKernelAndKeepsItsRows) {
    const std::string path = scratch.path("hang.wgx.toml");
    save_experiment({.source = case_file("hostile_sizes"),
                     .kernels = {"hangs_at_64"},
                     .global = "1024",
                     .local = {"256", "64"},
                     .arguments = {{"flag", "zeros(1)"}, {"out", "zeros(1024)"}},
                     .timeout_seconds = 600},
                    path);
    open_file(path);
    click("sweep");
    wait_until([&] { return session().report() && session().report()->kernels.at(0).best; });
    click("stop");
    wait_until([&] { return !session().isSweeping(); });
    EXPECT_THAT(text_of("verdict"), testing::StartsWith("Stopped early. Use hangs_at_64 with local size 256"));
}

}  // namespace
}  // namespace wgx::test
