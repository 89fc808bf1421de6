// Times each feature through wgx and through the real window, on an input and on one ten times its size.
#include <QAction>
#include <QApplication>

#include "app/gui/main_window.hpp"
#include "core/base/clock.hpp"
#include "core/experiment/experiment_file.hpp"
#include "tests/benchmarks/event_loop.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

std::string numbered(i64 count, const std::string& form) {
    std::string text;
    for (i64 i = 0; i < count; ++i) text += fmt::format(fmt::runtime(form), i);
    return text;
}

class Features {
public:
    explicit Features(i64 scale) : scale_(scale) {
        window_.show();
        wait_for([&] { return session().devices().has_value(); });
    }

    void run() {
        const std::string scale =
            "kernel void k(global const float* a, global float* b, int n) { b[get_global_id(0)] = n * "
            "a[get_global_id(0)]; }";
        open(counted(20 * scale_, "kernel"), "inspect", {},
             numbered(20 * scale_,
                      "kernel void k{0}(global float* b, int n) {{ if (get_global_id(0) < n) b[get_global_id(0)] += "
                      "{0}; }}\n"));
        open(counted(10'000 * scale_, "line"), "inspect", {},
             numbered(10'000 * scale_, "constant float c{0} = {0}.5f;  // a coefficient\n") + scale);
        open(counted(1000 * scale_, "load") + " a work-item", "trace",
             {.global = "4096", .arguments = {{"n", std::to_string(1000 * scale_)}}},
             "kernel void k(global const float* a, global float* b, int n) {\n"
             "    for (int j = 0; j < n; ++j) b[get_global_id(0)] += a[(get_global_id(0) * 7 + j * 131) & 0xfffff]; }");
        sweep(format_bytes(scale_ << 24) + " of buffers",
              {.global = std::to_string(scale_ << 21), .local = {"64", "128", "256"}}, scale);
        Experiment many{.global = "256", .local = {"64"}, .arguments = {{"n", "N * 0"}}};
        for (i64 value = 0; value < 1000 * scale_; ++value) many.parameters["N"].push_back(value);
        sweep(counted(1000 * scale_, "configuration"), many, scale);
        for (const ExportFormat format : {ExportFormat::csv, ExportFormat::png, ExportFormat::json})
            export_report(format);
        const std::string report = scratch_.path("export.json");
        time(
            "open their report", {"show", report}, [&] { session().open(report); },
            [&] { return session().path() == report; });
    }

private:
    Session& session() { return window_.session(); }

    /// The first run of wgx fills the driver's cache, for both.
    static void time(const std::string& label, std::vector<std::string> words, const std::function<void()>& start,
                     const std::function<bool()>& is_done) {
        words.insert(words.begin(), wgx_path());
        if (const Outcome outcome = run_program(words); outcome.status != 0) throw Error(outcome.errors);
        const double command_ns = median_time_ns(1, [&](int) { run_program(words); });
        const Stopwatch waiting;
        start();
        const double stall_ns = wait_for(is_done);
        show(label + ": wgx; the window; its longest stall",
             join({format_duration(command_ns), format_duration(waiting.nanoseconds()), format_duration(stall_ns)},
                  "; "));
    }

    std::string saved(Experiment experiment, const std::string& source) {
        experiment.source = scratch_.write(fmt::format("{}.cl", ++files_), source);
        save_experiment(experiment, experiment.source + ".wgx.toml");
        return experiment.source + ".wgx.toml";
    }

    /// The window shows a trace whenever it opens a kernel.
    void open(const std::string& label, const std::string& command, const Experiment& experiment,
              const std::string& source) {
        const std::string path = saved(experiment, source);
        time(
            fmt::format("{} {}", command, label), {command, path}, [&] { session().open(path); },
            [&] {
                return session().path() == path && !session().inspection().kernels.empty() &&
                       (command != "trace" || window_.findChild<QAction*>("export")->isEnabled());
            });
    }

    void sweep(const std::string& label, const Experiment& experiment, const std::string& source) {
        const std::string path = saved(experiment, source);
        session().open(path);
        wait_for([&] { return session().path() == path && !session().glances().empty(); });
        time(
            "sweep " + label, {"sweep", path, "--json", scratch_.path("swept.json")}, [&] { session().sweep(); },
            [&] { return !session().isSweeping(); });
    }

    void export_report(ExportFormat format) {
        const std::string path = scratch_.path("export." + name_of(format));
        time(
            "export them as " + name_of(format),
            {"show", scratch_.path("swept.json"), "--" + name_of(format), scratch_.path("shown")},
            [&] {
                session().exportFile(path,
                                     [format, report = session().report()] { return export_bytes(*report, format); });
            },
            [&] { return std::filesystem::exists(path); });
    }

    i64 scale_;
    int files_ = 0;
    Scratch scratch_;
    MainWindow window_;
};

}  // namespace
}  // namespace wgx::test

int main(int argc, char** argv) {
    const wgx::test::Scratch home;
    for (const char* const variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(variable, home.path("").c_str());
    const QApplication application(argc, argv);
    for (const int scale : {1, 10}) wgx::test::Features(scale).run();
}
