#include <QSignalSpy>

#include "core/base/clock.hpp"
#include "core/experiment/experiment_file.hpp"
#include "tests/gui/window_fixture.hpp"
#include "tests/support/saboteur.hpp"

namespace wgx::test {
namespace {

/// The saboteur comes first, so that it knows the window's helpers.
class Disturbed : public Saboteur, public Window {
protected:
    Disturbed() : Saboteur(2) {}
};

TEST_F(Disturbed, SweepsOnThroughKillsAndFreezes) {
    save_experiment(
        {.source = scratch.write("k.cl", sabotaged_kernel), .global = "3072", .local = {"1", "16", "48", "64", "128"}},
        scratch.path("k.wgx.toml"));
    open_file(scratch.path("k.wgx.toml"));
    sweep_and_wait();
    double seconds = 1;
    for (int blows = 0; blows < 60;) {
        const Stopwatch sweeping;
        std::future<int> striking = strike_within(seconds);
        session().inspect();
        sweep_and_wait();
        seconds = std::min(seconds, sweeping.seconds());
        blows += striking.get();
        ASSERT_THAT(statuses_of(*session().report()), ElementsAre("1 ok", "16 ok", "48 wrong", "64 ok", "128 unsafe"));
        ASSERT_EQ(text_of("problem"), "");
    }
}

TEST_F(Window, OpeningLaunchesNothingAndNamesStayText) {
    const std::string source =
        scratch.write("<b>k.cl", "kernel void k(global int* out) { printf(\"ran\"); out[get_global_id(0)] = 1; }");
    save_experiment({.source = source, .description = "<h1>x</h1>", .global = "64"}, scratch.path("k.wgx.toml"));
    QSignalSpy sweeps(&session(), &Session::progressed);
    open_file(scratch.path("k.wgx.toml"));
    wait_until([&] { return !session().glances().empty(); });
    EXPECT_EQ(sweeps.count(), 0);
    EXPECT_EQ(session().report(), nullptr);
    type_into("local", "<i>8");
    wait_until([&] { return !text_of("problem").empty(); });
    int shown = 0;
    for (const QLabel* const label : window.findChildren<QLabel*>())
        if (label->text().contains("<h1>") || label->text().contains("<i>")) {
            EXPECT_EQ(label->textFormat(), Qt::PlainText) << label->text().toStdString();
            ++shown;
        }
    EXPECT_EQ(shown, 3);
}

}  // namespace
}  // namespace wgx::test
