#include <QCheckBox>
#include <QPushButton>
#include <QTableView>
#include <QToolButton>
#include <Qsci/qsciscintilla.h>

#include "app/gui/pages/memory_pane.hpp"
#include "app/plots/address_map.hpp"
#include "tests/gui/window_fixture.hpp"

namespace wgx::test {
namespace {

TEST_F(Window, ShowsAtOnceWhyRowMajorIsSlow) {
    open_file(project_file("kernels/rms.wgx.toml"));
    wait_until([&] { return text_of("second-caption").starts_with("Line"); });
    EXPECT_TRUE(child<AddressMap>().isVisible());
    EXPECT_THAT(text_of("first-caption"), HasSubstr("160 bytes apart. That fetches 32 sectors"));
    EXPECT_THAT(text_of("second-caption"), HasSubstr("4 sectors of 32 bytes, the fewest possible"));

    QTest::mouseClick(&child<QToolButton>("first-step"), Qt::LeftButton);
    QTest::mouseClick(&child<QToolButton>("next-step"), Qt::LeftButton);
    EXPECT_THAT(text_of("position"), testing::StartsWith("Operation 2 of"));
    QTest::keyClick(&child<QCheckBox>("four-items"), Qt::Key_Space);
    const MemoryScene& scene = child<MemoryPane>().scene();
    ASSERT_EQ(scene.footprint->accesses(0).size(), 4);
    EXPECT_THAT(scene.tooltipFor(0, scene.footprint->accesses(0)[3]).toStdString(),
                AllOf(HasSubstr("counts[120], at byte 480"), HasSubstr("lane 3")));

    type_into("first-local", "2");
    wait_until([&] { return text_of("first-caption").find(": 2 work-items") != std::string::npos; });
    EXPECT_THAT(export_to("t.csv"), AllOf(HasSubstr("\nrms_row,2,sm_90,"), HasSubstr("\nrms_column,256,sm_90,")));
    EXPECT_THAT(export_to("t.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Window, LinksAccessesAndSourceBothWays) {
    open_file(project_file("kernels/rms.wgx.toml"));
    auto& table = child<QTableView>("accesses");
    auto& source = child<QsciScintilla>("source");
    wait_until([&] { return table.model()->rowCount() > 0; });
    constexpr int lineColumn = 4;
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                      table.visualRect(table.model()->index(0, lineColumn)).center());
    int line = 0;
    int column = 0;
    source.getCursorPosition(&line, &column);
    EXPECT_THAT(source.text(line).toStdString(), HasSubstr("counts[row * columns + other]"));

    window.activateWindow();
    source.setFocus();
    wait_until([&] { return source.hasFocus(); });
    for (int i = 0; i < 4; ++i) QTest::keyClick(&source, Qt::Key_Down);
    wait_until([&] { return table.currentIndex().siblingAtColumn(lineColumn + 1).data() == "totals"; });
}

TEST_F(Window, PlansOccupancyForAnyArchitecture) {
    open_tab("Occupancy");
    auto& architecture = child<QComboBox>("occupancy-architecture");
    EXPECT_THAT(text_of("occupancy-headline"), HasSubstr("vector lanes"));
    architecture.setCurrentIndex(architecture.findData("sm_90"));
    EXPECT_THAT(text_of("occupancy-headline"), HasSubstr("at most 100%"));
    type_into("registers", "69");
    EXPECT_THAT(text_of("occupancy-headline"), HasSubstr("37.5% occupancy"));
    EXPECT_THAT(text_of("occupancy-details"), HasSubstr("Free 5 registers to fit one more group"));
    EXPECT_THAT(export_to("o.svg"), HasSubstr("Local memory (KiB)"));
}

TEST_F(Window, MeasuresResidencyWithoutTouchingTheTimes) {
    open_file(project_file("kernels/rms.wgx.toml"));
    type_into("local", "64");
    sweep_and_wait();
    const auto before = session().report()->kernels.at(0).results.at(0).median_ns;
    open_tab("Occupancy");
    QTest::mouseClick(&child<QPushButton>("measure"), Qt::LeftButton);
    wait_until([&] { return !session().isSweeping(); });
    EXPECT_THAT(text_of("occupancy-details"), HasSubstr("Measured: "));
    EXPECT_EQ(session().report()->kernels.at(0).results.at(0).median_ns, before);
}

}  // namespace
}  // namespace wgx::test
