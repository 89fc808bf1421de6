#include "app/engine/engine.hpp"
#include "core/base/text.hpp"
#include "core/report/json_files.hpp"
#include "tests/end_to_end/faulty_drivers.hpp"

namespace wgx::test {
namespace {

constexpr const char* spin = R"(
uint spin(uint value, int rounds) {
    for (int i = 0; i < rounds; ++i) value = (value ^ (value >> 7)) * 2654435761u + 1;
    return value;
}
)";

TEST(Timing, FallsBackOnTheHostWhenTheTimerIsWrong) {
    const Scratch scratch;
    const std::string file = scratch.write(
        "k.cl", std::string(spin) +
                    "kernel void k(global uint* out) { out[get_global_id(0)] = spin(get_global_id(0), 8000); }");
    const auto sweep_with = [&](const std::string& fault) {
        return sweep_with_fault(fault, file, "--device cpu --global 4096 --local 32,64,128").kernels.at(0);
    };
    const KernelResults sound = sweep_with("once");
    EXPECT_EQ(advice_text(sound.findings, "timer"), "");
    for (const Result& result : sound.results) EXPECT_LT(result.max_ns, 10e9);
    EXPECT_THAT(advice_text(sweep_with("backwards").findings, "timer"), HasSubstr("impossible timestamps"));
    const KernelResults slow = sweep_with("slow");
    EXPECT_THAT(advice_text(slow.findings, "timer"), HasSubstr("times slower than the host's clock"));
    EXPECT_GT(slow.best.value().median_ns, sound.best.value().median_ns.value() / 10);
}

/// Sweeps a kernel that is far faster in groups of 16, whose first launch in those groups stalls.
Result winner_after_a_stall(const std::string& flags) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", std::string(spin) + R"(
        kernel void k(global uint* out, int slow) {
            out[get_global_id(0)] = spin(get_global_id(0), get_local_size(0) == 16 ? 20 : slow) == 0x12345678;
        })");
    const Report report = sweep_with_fault("stall", file, "--device cpu --global 16384 --local 16,64 " + flags);
    return report.kernels.at(0).best.value();
}

TEST(Timing, ALongWaitForACoreDoesNotHideTheWinner) {
    EXPECT_EQ(winner_after_a_stall("--arg slow=200").local, Extent::of({16}));
}

TEST(Timing, AStalledPilotDoesNotRuleOutTheWinner) {
    EXPECT_EQ(winner_after_a_stall("--arg slow=8000").local, Extent::of({16}));
}

TEST(Timing, AStalledReferenceDoesNotMisleadLaterPilots) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", std::string(spin) + R"(
        kernel void k(global uint* out) {
            const int i = get_global_id(0);
            out[i] = spin(i, i >= 512 ? 0 : get_local_size(0) == 32 ? 80000 : 100000) == 0x12345678 && i < 0;
        })");
    const Report report = sweep_with_variables(
        {std::string("LD_PRELOAD=") + WGX_BAD_TIMER, "BAD_TIMER=stall", "POCL_MAX_PTHREAD_COUNT=1"}, file,
        "--device cpu --global 16384 --local 16,64,32 --reference 16 --arg out=zeros(16384) --budget 6");
    EXPECT_FALSE(row_of(report.kernels.at(0), "32").predicted);
}

TEST(Timing, ASizeThatWasNotAskedForRulesNoneOut) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", std::string(spin) + R"(
        kernel void k(global uint* out) {
            out[get_global_id(0)] = spin(get_global_id(0), get_local_size(0) == 96 ? 50000 : 2000) == 0x12345678;
        })");
    EXPECT_FALSE(row_of(sweep(file, "--global 18432 --local 96 --budget 3"), "96").predicted);
}

TEST(Timing, AStallInTheWinnersLastCheckDoesNotUndoTheRace) {
    const Scratch scratch;
    // Only a checked launch has a marked guard zone.
    const std::string file = scratch.write("k.cl", std::string(spin) + R"(
        global int checks = 0;
        kernel void k(global uint* out) {
            const int i = get_global_id(0);
            const bool stalls = i == 70001 && out[-1] == 0xA5A5A5A5 && ++checks == 2;
            out[i] = spin(i, stalls ? 200000000 : 100) == 0x12345678;
        })");
    const KernelResults kernel =
        sweep_as_gpu(file, "--global 196608 --local 64 --arg out=zeros(196608) --options=-cl-std=CL2.0");
    EXPECT_EQ(row_of(kernel, "64").status, Status::ok);
    EXPECT_EQ(advice_text(kernel.findings, "guard-zones"), "");
}

TEST(Timing, APilotSparesAHopelessSize) {
    const Scratch scratch;
    // In full, 16 would take minutes. The kernel uses the range, which a pilot must not change.
    const std::string file = scratch.write("k.cl", std::string(spin) + R"(
        kernel void k(global uint* out, int slow) {
            const uint noise = spin(get_global_id(0), get_local_size(0) == 16 ? slow : 40000);
            if (get_global_size(0) != 16384) out[1L << 40] = 0;
            out[get_global_id(0)] = noise == 0x12345678 && get_global_id(0) == 0;
        })");
    const KernelResults kernel =
        sweep(file, "--global 16384 --local 64,16 --arg slow=4000000 --arg out=zeros(16384) --timeout 60");
    const Result spared = row_of(kernel, "16");
    EXPECT_EQ(spared.status, Status::skipped);
    EXPECT_TRUE(spared.predicted);
    EXPECT_GT(spared.median_ns, kernel.best.value().median_ns.value());
    EXPECT_EQ(kernel.unreached, 0);
}

TEST(Timing, APilotIsNotFooledByWorkInTheFirstGroups) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", std::string(spin) + R"(
        kernel void k(global uint* out) { if (get_global_id(0) < 1024) out[get_global_id(0)] = spin(get_global_id(0), 20000); })");
    for (const Result& result : sweep(file, "--global 32768 --local 32,64,128 --arg out=zeros(1024)").results)
        EXPECT_FALSE(result.predicted);
}

TEST(Timing, SearchesALargeSpaceWithinTheBudget) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", std::string(spin) + R"(
        kernel void k(global uint* out, int a, int b) {
            out[get_global_id(0)] = spin(get_global_id(0), 1000 + 300 * (abs(a - 70) + abs(b - 20))) == 0x12345678 && a < 0;
        })");
    std::vector<std::string> values;
    for (int value = 0; value < 200; ++value) values.push_back(std::to_string(value));
    const Report report =
        sweep_report(file, fmt::format("--global 256 --local 64 --param a={0} --param b={0} --arg a=a --arg b=b "
                                       "--arg out=zeros(256) --budget 3",
                                       join(values, ",")));
    const KernelResults& kernel = report.kernels.at(0);
    ASSERT_EQ(kernel.results.size(), 40'000);
    EXPECT_GT(kernel.unreached, 0);
    EXPECT_EQ(std::ranges::count(kernel.results, "the time budget ran out first", &Result::reason), kernel.unreached);
    EXPECT_THAT(report.verdict, HasSubstr(fmt::format("covered {} of 40000", 40'000 - kernel.unreached)));
}

TEST(Timing, ABudgetNeverLeavesTheReferenceUnchallenged) {
    const Scratch scratch;
    const std::string file =
        scratch.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = get_local_id(0); }");
    EXPECT_THAT(sweep_report(file, "--global 1024 --budget 0.001").verdict, HasSubstr("nothing says which is right"));
}

TEST(Timing, HasThoroughAndColdModesAndKnowsAShortKernel) {
    const KernelResults kernel = sweep(project_file("kernels/rms.wgx.toml"),
                                       "--kernel rms_row --global 256 --local 1,64 --thorough --cold-cache");
    EXPECT_THAT(method_of(kernel), HasSubstr("caches were emptied"));
    EXPECT_EQ(advice_text(kernel.findings, "too-short"), "");
    for (const Result& result : kernel.results) EXPECT_TRUE(result.low_ns && result.high_ns);

    const Scratch scratch;
    const std::string empty = scratch.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = 1; }");
    EXPECT_THAT(sweep_report(empty, "--global 1 --local 1").verdict, HasSubstr("too short to rank"));
}

TEST(Timing, NothingCachedOutlivesAnEdit) {
    const Scratch scratch;
    scratch.write("h.h", "#define ADDED 1");
    scratch.write("in.bin", bytes_of<int>({1, 1}));
    Experiment experiment{
        .source = scratch.write(
            "k.cl", "#include \"h.h\"\nkernel void k(global int* a) { a[get_global_id(0)] += ADDED + MORE; }"),
        .global = "2",
        .local = {"1"},
        .arguments = {{"a", "file(" + scratch.path("in.bin") + ")"}},
        .options = "-DMORE=0",
        .expected = {{"a", "fill(2, 2)"}}};
    Engine engine;
    const auto outcome = [&] { return status_of(engine.sweep({experiment}, "cpu").kernels.at(0), "1"); };
    EXPECT_THAT(outcome(), testing::StartsWith("ok"));
    scratch.write("h.h", "#define ADDED 2");
    EXPECT_THAT(outcome(), HasSubstr("is 3, not 2"));
    experiment.options = "-DMORE=10";
    EXPECT_THAT(outcome(), HasSubstr("is 13, not 2"));
    scratch.write("in.bin", bytes_of<int>({101, 1}));
    EXPECT_THAT(outcome(), HasSubstr("is 113, not 2"));
}

TEST(Timing, AGpuIdlesWhileAFewLaunchesAreQueued) {
    const Scratch scratch;
    const std::string log = scratch.path("calls");
    const Report report =
        sweep_with_variables({std::string("LD_PRELOAD=") + WGX_PRETEND_GPU, "CALL_LOG=" + log},
                             scratch.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = 1; }"),
                             "--global 256 --local 64");
    const std::string calls = read_file(log, 1 << 20);
    EXPECT_GE(std::ranges::count(calls, 'k'), report.kernels.at(0).best.value().samples);
    EXPECT_THAT(calls, ::testing::MatchesRegex("(record_local_size (k ){1,3}\n+)+"));
}

TEST(Timing, ASizeThatFailsOnlyWithoutGuardsIsTimedWithThem) {
    const Scratch scratch;
    // A guard's bytes are 0xA5. The work-item that looks for them is not one that screening samples.
    const std::string file = scratch.write("k.cl", R"(
        kernel void k(global uint* out) {
            const long i = get_global_id(0);
            out[i == 70001 && out[-1] != 0xA5A5A5A5 ? 1L << 40 : i] = 1;
        })");
    const KernelResults kernel = sweep_as_gpu(file, "--global 196608 --local 64,128 --arg out=zeros(196608)");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("64", "128"));
    EXPECT_TRUE(kernel.best.value().low_ns);
    EXPECT_THAT(advice_text(kernel.findings, "guard-zones"), HasSubstr("a launch failed"));
}

TEST(Timing, ASizeThatWorksLessWithoutGuardsIsTimedWithThem) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", std::string(spin) + R"(
        kernel void k(global uint* out) {
            const int i = get_global_id(0);
            out[i] = spin(i, i == 70001 && out[-1] == 0xA5A5A5A5 ? 40000000 : 0);
        })");
    const KernelResults kernel = sweep_as_gpu(file, "--global 196608 --local 64 --arg out=zeros(196608)");
    EXPECT_GT(kernel.best.value().min_ns, 10e6);
    EXPECT_THAT(advice_text(kernel.findings, "guard-zones"), HasSubstr("64 took"));
}

TEST(Timing, ArgumentsThatShareMemoryShareItInTheRace) {
    const Scratch scratch;
    // The second kernel takes over the first one's buffer, and is quick if `b` is not restored along with `a`.
    const std::string file = scratch.write("k.cl", std::string(spin) + R"(
        kernel void first(global uint* a) { a[get_global_id(0)] = 1; }
        kernel void second(global uint* a, global const uint* b) {
            const int i = get_global_id(0);
            a[i] = 2 | spin(i, b[i] == 0 ? 2000 : 0);
        })");
    const std::string flags = "--global 4096 --local 64 --arg a=zeros(4096) --arg second.b=same(a)";
    for (const Report& report :
         {sweep_report(file, flags), sweep_with_variables({std::string("LD_PRELOAD=") + WGX_PRETEND_GPU}, file, flags)})
        EXPECT_GT(report.kernels.at(1).best.value().min_ns, 100e3);
}

TEST(Timing, TheRaceSeesTheDataThatWasChecked) {
    const Scratch scratch;
    // It spins only on fresh data, so a buffer that was not loaded, or not restored, would make it quick.
    const std::string file = scratch.write("k.cl", std::string(spin) + R"(
        kernel void k(global const uint* in, global uint* out) {
            const int i = get_global_id(0);
            out[i] = 2 | spin(i, in[i] == 7 && out[i] == 1 ? 20000 : 0);
        })");
    const std::string flags = "--global 1024 --local 64 --arg in=fill(1024,7) --arg out=fill(1024,1)";
    EXPECT_GT(sweep(file, flags).best.value().min_ns, 100e3);
    EXPECT_GT(sweep_as_gpu(file, flags).best.value().min_ns, 100e3);
}

TEST(Timing, ACpusBuffersLieAsANewProgramsDoWhateverWasSweptBefore) {
    const Scratch scratch;
    // Otherwise it crashes, in a work-item that screening does not sample.
    const std::string file = scratch.write("k.cl", R"(
        #define COPY(in, out) { \
            const long i = get_global_id(0); \
            out[i == 70001 && ((ulong)in % 4096 != 128 || (ulong)out % 4096 != 128) ? 1L << 40 : i] = in[i]; }
        kernel void first(global const uint* a, global uint* b) COPY(a, b)
        kernel void second(global const uint* c, global uint* d) COPY(c, d))");
    const Report report = sweep_with_variables({}, file, "--device cpu --global 196608 --local 64");
    ASSERT_EQ(report.kernels.size(), 2);
    for (const KernelResults& kernel : report.kernels) EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("64"));
}

TEST(Timing, CompilingAheadOnBlankBuffersChangesNoResult) {
    const Scratch scratch;
    // On zeros one kernel never ends, and the other crashes.
    const std::string file = scratch.write("k.cl", R"(
        kernel void waits(volatile global const int* in, global int* out) {
            while (in[0] == 0) {}
            out[get_global_id(0)] = 1;
        }
        kernel void strays(volatile global const int* in, global int* out) { out[get_global_id(0) + (1L << 40) * (in[0] - 1)] = 1; })");
    const Report report = sweep_with_variables(
        {"POCL_CACHE_DIR=" + scratch.path("cache")}, file,
        "--device cpu --global 1024 --local 4,8,16,32,64 --arg in=fill(1,1) --arg out=zeros(1024)");
    ASSERT_EQ(report.kernels.size(), 2);
    for (const KernelResults& kernel : report.kernels) EXPECT_EQ(sizes_with(kernel, Status::ok).size(), 5);
}

}  // namespace
}  // namespace wgx::test
