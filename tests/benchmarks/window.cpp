// Prints how fast the real window starts, answers an edit and shows many results, and how much memory a sweep takes.
#include <fstream>
#include <unistd.h>

#include <QApplication>
#include <QTabWidget>
#include <QTableView>

#include "app/gui/main_window.hpp"
#include "core/base/process.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/report/json_files.hpp"
#include "tests/benchmarks/event_loop.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

void show_usable(MainWindow& window) {
    window.show();
    wait_for([&] { return window.session().devices().has_value(); });
    window.repaint();
}

void start_up() {
    show("From starting to a drawn window that lists the devices", format_duration(median_time_ns(7, [](int) {
             Process child({"/proc/self/exe", "start"}, false);
             while (child.output.empty() && child.exchange(std::chrono::seconds(1))) {
             }
         })));
}

void edit_to_verdict(MainWindow& window) {
    const Scratch scratch;
    const std::string source = contents_of(project_file("kernels/stencil_2d.cl"));
    Session& session = window.session();
    save_experiment({.source = scratch.write("k.cl", source), .global = "2048x2048"}, scratch.path("k.wgx.toml"));
    session.open(scratch.path("k.wgx.toml"));
    wait_for([&] { return session.path() == scratch.path("k.wgx.toml") && !session.inspection().kernels.empty(); });
    const auto answer_edit = [&](int /*repeat*/) {
        // A number that no compiler's cache has seen.
        const auto unique = std::chrono::system_clock::now().time_since_epoch().count() % 1'000'000;
        const SharedReport before = session.report();
        scratch.write("k.cl", replace_all(source, "0.2f", fmt::format("0.{}1f", unique)));
        wait_for([&] { return session.report() != before && !session.isSweeping(); });
    };
    session.setLive(true);
    wait_for([&] { return !session.isSweeping(); });
    const double time = median_time_ns(session.device()->type == DeviceType::cpu ? 1 : 9, answer_edit);
    show(fmt::format("From saving an edit to the verdict, {} sizes, guessed arguments",
                     session.report()->kernels.at(0).results.size()),
         format_duration(time));
}

void many_results(MainWindow& window) {
    Report report = *window.session().report();
    std::vector<Result>& results = report.kernels.at(0).results;
    for (std::size_t i = 0, measured = results.size(); results.size() < 10'000; ++i) {
        Result copy = results[i % measured];
        copy.parameters["variant"] = static_cast<i64>(i);
        copy.median_ns = copy.median_ns.value_or(1) * (1 + ratio(static_cast<i64>(scramble(i) % 1000), 3000));
        results.push_back(copy);
    }
    const Scratch scratch;
    const std::string path = scratch.write("many.json", to_json_text(report));
    window.session().open(path);
    wait_for([&] { return window.session().path() == path || window.session().problem(); });
    if (window.session().problem()) throw Error(window.session().problem()->message);

    auto& tabs = *window.centralWidget()->findChild<QTabWidget*>();
    for (int tab = 0; tab < tabs.count(); ++tab) {
        tabs.setCurrentIndex(tab);
        const auto frame = [&](const std::function<void(int)>& change) {
            return format_duration(median_time_ns(9, [&](int repeat) {
                change(repeat);
                QApplication::processEvents();
            }));
        };
        show(fmt::format("10,000 results, {}: a new selection; new results",
                         tabs.tabText(tab).remove('&').toStdString()),
             frame([&](int repeat) {
                 window.session().select({0, 1000 * repeat + 40});
             }) + "; " +
                 frame([&](int) { emit window.session().reportChanged(); }));
    }
    auto& table = *window.findChild<QTableView*>("results");
    show("10,000 results: sorting by a column", format_duration(median_time_ns(10, [&](int repeat) {
             table.sortByColumn(repeat % 2 == 0 ? 1 : 10, Qt::AscendingOrder);
         })));
}

/// The resident memory of all the running programs whose names start so.
i64 resident_bytes(std::string_view prefix = "wgx") {
    i64 bytes = 0;
    for (const auto& process : std::filesystem::directory_iterator("/proc")) {
        std::string name;
        std::ifstream(process.path() / "comm") >> name;
        i64 pages = 0;
        if (name.starts_with(prefix)) std::ifstream(process.path() / "statm") >> pages >> pages;
        bytes += pages * ::getpagesize();
    }
    return bytes;
}

/// Each sweep follows an edit to the set-up, and is drawn in the next tab.
void many_sweeps(MainWindow& window) {
    const Scratch scratch;
    Session& session = window.session();
    save_experiment(
        {.source = project_file("kernels/stencil_2d.cl"), .global = "256x256", .local = {"8x8", "16x16", "32x4"}},
        scratch.path("k.wgx.toml"));
    session.open(scratch.path("k.wgx.toml"));
    wait_for([&] { return session.path() == scratch.path("k.wgx.toml"); });
    auto& tabs = *window.centralWidget()->findChild<QTabWidget*>();
    for (int sweep = 1; sweep <= 500; ++sweep) {
        session.edit("seed", [&](Experiment& experiment) { experiment.seed = sweep; });
        tabs.setCurrentIndex(sweep % tabs.count());
        session.sweep();
        wait_for([&] { return !session.isSweeping(); });
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (sweep == 50 || sweep == 250 || sweep == 500)
            show(fmt::format("Memory after {} sweeps: the window; its helpers", sweep),
                 format_bytes(resident_bytes("benchmark_win")) + "; " + format_bytes(resident_bytes()));
    }
}

void host_memory() {
    constexpr i64 count = 1 << 27;
    Process sweep({wgx_path(), "sweep", project_file("kernels/saxpy.cl"), "--global", std::to_string(count), "--local",
                   "64,128,256"},
                  false);
    i64 peak = 0;
    while (sweep.exchange(std::chrono::milliseconds(2))) peak = std::max(peak, resident_bytes());
    show(fmt::format("Peak host memory of a sweep with {} of buffers, half of it output", format_bytes(8 * count)),
         sweep.finish().text.empty() ? format_bytes(peak) : sweep.errors);
}

}  // namespace
}  // namespace wgx::test

int main(int argc, char** argv) {
    using namespace wgx::test;
    const Scratch home;
    for (const char* const variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(variable, home.path("").c_str());
    const QApplication application(argc, argv);
    if (argc == 1) {
        host_memory();
        start_up();
    }
    wgx::MainWindow window;
    show_usable(window);
    show("Device", window.session().device()->name);
    if (argc > 1) return 0;
    many_sweeps(window);
    edit_to_verdict(window);
    many_results(window);
}
