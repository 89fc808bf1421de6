#include "app/engine/engine.hpp"
#include "app/engine/examples.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/hosting/command.hpp"
#include "core/report/contrast.hpp"
#include "core/report/json_files.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

std::vector<Finding> traced_findings(Experiment experiment, const std::string& kernel, const std::string& local) {
    experiment.kernels = {kernel};
    return Engine().trace(experiment, {}, glance_at(Configuration{parse_extent(local)}, {})).at(0).findings;
}

std::vector<Finding> example_findings(const std::string& example, const std::string& kernel, const std::string& local) {
    return traced_findings(load_experiment(project_file("kernels/" + example + ".wgx.toml")), kernel, local);
}

TEST(MemoryAdvice, NamesTheLayoutThatCoalesces) {
    const auto rows = example_findings("rms", "rms_row", "256");
    EXPECT_EQ(rows.at(0).kind, "uncoalesced");
    EXPECT_EQ(rows[0].line, 23);
    EXPECT_THAT(advice_text(rows, "uncoalesced"),
                AllOf(HasSubstr("stride of 160 bytes"), HasSubstr("by columns"), HasSubstr("estimated")));
    EXPECT_EQ(advice_text(example_findings("rms", "rms_column", "256"), "uncoalesced"), "");
    EXPECT_THAT(advice_text(example_findings("structs_or_arrays", "array_of_structs", "256"), "uncoalesced"),
                HasSubstr("each member"));
    EXPECT_THAT(advice_text(example_findings("transpose", "naive", "32x8"), "uncoalesced"), HasSubstr("square tile"));

    const Scratch scratch;
    const Experiment swapped{.source = scratch.write("k.cl", R"(kernel void k(global float* a, global float* b, int n) {
                                 const int i = get_global_id(0) * n + get_global_id(1); b[i] = 2 * a[i]; })"),
                             .global = "512x512",
                             .arguments = {{"n", "512"}}};
    for (const char* const local : {"64x1", "16x16"})
        EXPECT_THAT(advice_text(traced_findings(swapped, "k", local), "uncoalesced"),
                    HasSubstr("Swap dimensions 0 and 1"))
            << local;
}

TEST(MemoryAdvice, NamesThePaddingThatEndsABankConflict) {
    EXPECT_THAT(advice_text(example_findings("transpose", "tiled", "32x8"), "bank-conflict"),
                AllOf(HasSubstr("32 passes where 1"), HasSubstr("from 32 to 33")));
}

TEST(MemoryAdvice, SeesRepeatsWithinAnItemAndWithinAGroup) {
    EXPECT_THAT(advice_text(example_findings("rms", "rms_column", "256"), "repeated-loads"),
                HasSubstr("1600 times, but only 40"));
    EXPECT_EQ(advice_text(example_findings("rms_steps", "rms_linear", "256"), "repeated-loads"), "");
    EXPECT_THAT(advice_text(example_findings("matrix_multiply", "direct", "16x16"), "group-rereads"),
                HasSubstr("About 16 work-items"));
}

TEST(MemoryAdvice, GoodKernelsGetNone) {
    for (const auto& [example, kernel, local] : {std::tuple("saxpy", "saxpy", "256"),
                                                 {"transpose", "padded", "32x8"},
                                                 {"matrix_multiply", "tiled", "16x16"},
                                                 {"stencil_2d", "stencil", "16x16"},
                                                 {"stencil_3d", "diffuse", "32x4x2"},
                                                 {"reduction", "tree_sum", "256"},
                                                 {"structs_or_arrays", "struct_of_arrays", "256"},
                                                 {"rms_steps", "rms_unrolled", "256"}})
        EXPECT_THAT(example_findings(example, kernel, local), testing::IsEmpty()) << kernel;
}

TEST(Advice, OnACpuTheGpusModelStandsApart) {
    const Report report = sweep_report(project_file("kernels/rms_steps.wgx.toml"), "--global 2048 --local 64");
    const Finding& first = report.kernels.at(0).findings.at(0);
    EXPECT_EQ(first.modelled_for, "sm_90");
    EXPECT_EQ(first.gain_basis, GainBasis::estimated);
    EXPECT_THAT(first.remedy, HasSubstr("rms_column computes the same without this, and on this device it is"));
    ASSERT_EQ(report.kernels.size(), 5);
    for (const KernelResults& kernel : report.kernels)
        EXPECT_EQ(outputs_agreement(kernel, report.kernels[0]), Agreement::identical) << kernel.name;
}

TEST(Examples, EachGivesAWinner) {
    EXPECT_GE(examples().size(), 13);
    Engine engine;
    for (const Example& example : examples()) {
        Experiment experiment = load_experiment(example.path);
        experiment.budget_seconds = 0.01;
        experiment.other_globals.clear();
        const Report report = engine.sweep({experiment}, "cpu");
        EXPECT_NE(fastest_kernel(report), nullptr) << example.path << ": " << report.verdict;
        EXPECT_FALSE(example.description.empty());
    }
}

TEST(Baseline, ShowsTheSpeedAndTheOutputsAndFailsOnASlowdown) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", R"(kernel void k(global uint* out, int rounds, int added) {
        uint value = 1;
        for (int i = 0; i < rounds; ++i) value = (value ^ (value >> 7)) * 2654435761u + get_global_id(0);
        out[get_global_id(0)] = added + (value == 0x12345678); })");
    const auto run = [&](const std::string& flags) {
        return run_wgx("sweep", file, "--device cpu --global 4096 --local 64 " + flags);
    };
    const std::string against = " --baseline " + scratch.path("b.json");
    run("--arg rounds=2000 --arg added=1 --json " + scratch.path("b.json"));

    const Outcome faster = run("--arg rounds=50 --arg added=2" + against);
    EXPECT_EQ(faster.status, 0);
    EXPECT_THAT(faster.output, AllOf(HasSubstr("x faster than"), HasSubstr("outputs DIFFER")));
    const Outcome slower = run("--arg rounds=60000 --arg added=1" + against);
    EXPECT_EQ(slower.status, 1);
    EXPECT_THAT(slower.output, AllOf(HasSubstr("x slower than"), HasSubstr("outputs are identical")));
    EXPECT_EQ(run("--arg rounds=60000 --arg added=1 --margin 100000" + against).status, 0);
    EXPECT_EQ(run("--baseline " + file).status, 2);
    EXPECT_EQ(run("--arg rounds=50 --cold-cache" + against).status, 2);
}

TEST(OtherProblemSizes, ShowWhetherTheWinnerHolds) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", R"(kernel void k(global uint* out, int n) {
        uint value = 1;
        const bool is_slow = (get_local_size(0) == 64) == (n > 10000);
        for (int i = 0; i < (is_slow ? 3000 : 100); ++i) value = (value ^ (value >> 7)) * 2654435761u + get_global_id(0);
        out[get_global_id(0)] = 1 + (value == 0x12345678); })");
    const Report report =
        sweep_report(file, "--global 4096 --local 64,128 --arg n=global.x --other-global /2 --other-global *4");
    EXPECT_THAT(report.verdict,
                AllOf(HasSubstr("Use k with local size 64"), HasSubstr("It holds at 2048. At 16384, use 128: ")));
    EXPECT_THAT(run_wgx("sweep", file, "--global 64 --arg n=64 --arg out=zeros(64) --other-global *2").errors,
                HasSubstr("no argument follows"));
    EXPECT_THAT(run_wgx("sweep", file, "--other-global 8x8").errors, HasSubstr("must have 1 dimension"));
}

TEST(Command, DoesWhatTheExperimentDoes) {
    const Scratch scratch;
    Experiment experiment = suited_to(full_experiment(scratch.path("")), false);
    experiment.title = experiment.description = "";
    experiment.global = "32x32";
    experiment.offset = {0, 0};
    experiment.current = "driver";
    experiment.local = {"16x16"};
    experiment.budget_seconds = 0.1;
    experiment.arguments = {{"k.in", "random(global.size)"}, {"out", "zeros(global.size)"}};
    experiment.expected = {{"out", "fill(global.size, 1)"}};
    scratch.write("k é.cl", "kernel void k(global float* in, global float* out) { out[get_global_linear_id()] = 1; }");
    scratch.write("b.cl", "#define get_global_linear_id() (get_global_id(1) * get_global_size(0) + get_global_id(0))");
    scratch.write("c.cl", "");
    std::filesystem::create_directory(scratch.path("inc"));

    const Outcome outcome =
        run_program({"sh", "-c", R"(wgx() { "$0" "$@" --json -; }; )" + command_for(experiment, "cpu"), wgx_path()});
    Experiment echoed = parse_report(outcome.output, outcome.errors).experiments.at(0);
    echoed.folder.clear();
    EXPECT_TRUE(echoed == moved_to(experiment, "")) << command_for(experiment, "cpu");
}

}  // namespace
}  // namespace wgx::test
