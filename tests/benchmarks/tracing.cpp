// Prints how fast traces are made and drawn. Any files given are timed from loading to a filled-in form.

#include <QApplication>
#include <QPainter>

#include "app/engine/engine.hpp"
#include "app/plots/address_map.hpp"
#include "core/base/text.hpp"
#include "core/experiment/experiment_file.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

void one_group_beside_oclgrind() {
    const std::string rms = project_file("kernels/rms.wgx.toml");
    const double ours = median_time_ns(
        15, [&](int) { run_wgx("trace", rms, "--arch sm_90 --kernel rms_row --global 256 --local 256"); });
    show("wgx trace, one 256-item RMS group, whole process", format_duration(ours));
    const Scratch scratch;
    const std::string simulation =
        scratch.write("rms.sim", project_file("kernels/rms.cl") +
                                     "\nrms_row\n256 1 1\n256 1 1\n<size=40960 fill=0.5>\n<size=160 "
                                     "fill=0.5>\n<size=1024 fill=0>\n<size=4> 256\n<size=4> 40\n");
    if (run_program({"oclgrind-kernel", simulation}).status != 0)
        return show("oclgrind-kernel, the same", "not installed");
    const double theirs = median_time_ns(7, [&](int) { run_program({"oclgrind-kernel", simulation}); });
    show("oclgrind-kernel, the same",
         fmt::format("{} (ours is {:.2f} of that)", format_duration(theirs), ours / theirs));
}

void draw(AddressMap& map, QImage& canvas) {
    QPainter painter(&canvas);
    map.paintInto(painter, canvas.rect());
}

void memory_tab() {
    Engine engine;
    AddressMap map;
    QImage canvas(900, 400, QImage::Format_RGB32);
    Experiment rms = load_experiment(project_file("kernels/rms.wgx.toml"));
    rms.kernels = {"rms_row"};
    TraceOptions options{.architecture = find_architecture("sm_90"),
                         .groups = {0},
                         .record = true,
                         .finds_faults = false,
                         .advises = false};
    const auto retrace = [&](const Experiment& experiment, i64 items, const TraceFocus& focus) {
        options.configuration = {Extent::of({items})};
        map.setScene({std::make_shared<Trace>(engine.trace(experiment, {}, options).at(0)), focus, {}});
        draw(map, canvas);
    };
    for (const i64 items : {64, 256, 1024})
        show(fmt::format("A change of local size to {}, RMS, traced and drawn", items),
             format_duration(median_time_ns(15, [&](int) { retrace(rms, items, {}); })));

    const Scratch scratch;
    const std::string gather =
        "kernel void k(global const int* at, global float* a) { float sum = 0; for (int i = 0; i < 1000; ++i) sum += "
        "a[at[i * 1024 + get_global_id(0)]]; a[0] = sum; }";
    retrace({.source = scratch.write("k.cl", gather),
             .global = "1024",
             .arguments = {{"at", "random(1024000, 0, 1<<24)"}, {"a", "zeros(1<<24)"}}},
            1024, {.buffer = "a", .warp = -1, .step = 999});
    const QRectF whole = map.wholeSpan();
    show("A frame while panning 1,024,000 scattered accesses", format_duration(median_time_ns(60, [&](int frame) {
             map.showRange({0, whole.height() * frame / 600, whole.width(), whole.height() * 0.9});
             draw(map, canvas);
         })));
}

void huge_launch() {
    const Scratch scratch;
    const Outcome outcome = run_program(
        {"sh", "-c", R"(ulimit -d 204800 && exec "$0" trace "$1" --arch sm_90 --global 100000000)", wgx_path(),
         scratch.write(
             "k.cl",
             "kernel void k(global float* a, global float* b) { b[get_global_id(0)] += a[get_global_id(0)]; }")});
    show("A trace of 100 million work-items, each process held to 200 MiB",
         outcome.status == 0 ? "fits" : "does not fit");
}

void form_filling(const std::vector<std::string>& files) {
    Engine engine;
    const Device device = choose_device(engine.devices(), "");
    std::vector<double> times;
    for (const std::string& file : files) {
        try {
            Inspection inspection;
            const double time =
                median_time_ns(1, [&](int) { inspection = engine.inspect(load_experiment(file), device); });
            if (!inspection.kernels.empty()) times.push_back(time);
        } catch (const Error&) {
            continue;
        }
    }
    if (!times.empty())
        show(fmt::format("From loading to a filled-in form, median of {} files", times.size()),
             format_duration(median(times)));
}

}  // namespace
}  // namespace wgx::test

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    wgx::test::one_group_beside_oclgrind();
    wgx::test::memory_tab();
    wgx::test::huge_launch();
    wgx::test::form_filling({argv + 1, argv + argc});
}
