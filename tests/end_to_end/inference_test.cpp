#include "core/base/json.hpp"
#include "core/report/json_files.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::StartsWith;

auto has_finding(const std::string& kind, const std::string& words) {
    return Contains(AllOf(Field(&Finding::kind, kind), Field(&Finding::message, HasSubstr(words))));
}

/// The guesses for a file's first kernel, as "NAME=SPEC".
std::vector<std::string> guesses_for(const std::string& file, const std::string& flags = "") {
    const Outcome outcome = run_wgx("inspect", file, "--device cpu --json - " + flags);
    const InspectedKernel kernel = Json::parse(outcome.output).get<InspectReport>().kernels.at(0);
    std::vector<std::string> guesses;
    if (!kernel.global_guess.empty()) guesses.push_back("global=" + kernel.global);
    for (const ArgumentSetup& argument : kernel.arguments)
        if (!argument.guess.empty()) guesses.push_back(argument.name + "=" + argument.spec);
    return guesses;
}

class DropIn : public testing::Test {
protected:
    std::string file_of(const std::string& source) { return scratch.write("k.cl", source); }

    Scratch scratch;
};

TEST_F(DropIn, TreeSum) {
    const KernelResults kernel = sweep(case_file("tree_sum"), "--global 12288");
    for (const char* const size : {"48", "96", "192"})
        EXPECT_THAT(status_of(kernel, size), StartsWith("wrong")) << size;
    for (const char* const size : {"1", "16", "256", "1024"}) EXPECT_EQ(status_of(kernel, size), "ok") << size;
    EXPECT_THAT(kernel.findings, has_finding("assumes", "only for powers of two"));
}

TEST_F(DropIn, FixedTile) {
    const KernelResults kernel = sweep(case_file("fixed_tile"), "--global 192x192");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("16x16"));
    EXPECT_THAT(kernel.findings, has_finding("assumes", "written for 16x16"));
}

TEST_F(DropIn, AHardCodedSizeIsTheReference) {
    const KernelResults kernel = sweep(file_of(R"(kernel void k(global int* out, int pitch) {
        out[pitch * 8 * get_group_id(1) + 8 * get_group_id(0) + pitch * get_local_id(1) + get_local_id(0)] = 1; })"),
                                       "--global 64x64 --local 4x4,8x8,16x16");
    EXPECT_EQ(kernel.reference, "8x8 (the size that the kernel hard-codes)");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("8x8"));
}

TEST_F(DropIn, MacroTile) {
    const KernelResults kernel = sweep(case_file("macro_tile"), "--global 192x192 -D TILE={local.x}");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("1x1", "2x2", "4x4", "8x8", "16x16", "32x32"));
    EXPECT_THAT(kernel.findings, has_finding("assumes", "square"));
}

TEST_F(DropIn, PadsOnlyAGuardedKernel) {
    const Report report = sweep_report(case_file("pitch_from_range"), "--global 318x319 --local 32x8,driver");
    const KernelResults& unguarded = report.kernels.at(0);
    EXPECT_THAT(status_of(unguarded, "32x8"),
                AllOf(StartsWith("invalid"), HasSubstr("uses at line 3. To allow padding, pass the problem size")));
    EXPECT_TRUE(row_of(unguarded, "driver's choice").groups);
    EXPECT_EQ(status_of(report.kernels.at(1), "32x8"), "ok");
    EXPECT_EQ(row_of(report.kernels[1], "32x8").global, Extent::of({320, 320}));
    EXPECT_THAT(status_of(sweep(file_of("kernel void k(global int* a) { a[get_global_id(0)] = 1; }"),
                                "--global 100 --local 64"),
                          "64"),
                HasSubstr("added work-items would reach memory at line 1"));
}

TEST_F(DropIn, ReturnBeforeBarrier) {
    const KernelResults kernel = sweep(case_file("return_before_barrier"), "--arg n=1000 --local 100,64");
    EXPECT_EQ(kernel.global, Extent::of({1000}));
    EXPECT_EQ(status_of(kernel, "100"), "ok");
    EXPECT_THAT(status_of(kernel, "64"), AllOf(StartsWith("invalid"), HasSubstr("skip the barrier at line 5")));
}

TEST_F(DropIn, OnePastEnd) {
    const KernelResults kernel = sweep(case_file("one_past_end"), "--arg in=random(n)");
    EXPECT_THAT(
        kernel.findings,
        ElementsAre(AllOf(Field(&Finding::kind, "out-of-bounds"), Field(&Finding::line, 3),
                          Field(&Finding::message, AllOf(HasSubstr("work-item"), HasSubstr("in needs at least"))))));
    for (const Result& row : kernel.results) EXPECT_EQ(row.samples, 0);
}

TEST_F(DropIn, MissingBarrier) {
    const KernelResults kernel = sweep(case_file("missing_barrier"), "--global 1024");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("1"));
    EXPECT_THAT(kernel.findings, has_finding("race", "at line 4, which another of its group writes at line 3"));
    EXPECT_THAT(
        sizes_with(sweep(case_file("missing_barrier"), "--global 1024 --local 1,2 --allow-races"), Status::unsafe),
        IsEmpty());
}

TEST_F(DropIn, HostileSizes) {
    const Report report =
        sweep_report(case_file("hostile_sizes"), "--global 1024 --local 32,64,128 --timeout 1 --arg flag=zeros(1)");
    EXPECT_THAT(sizes_with(report.kernels.at(0), Status::timeout), ElementsAre("64"));
    EXPECT_THAT(sizes_with(report.kernels.at(1), Status::unsafe), ElementsAre("128"));
    EXPECT_THAT(sizes_with(report.kernels.at(2), Status::ok), ElementsAre("32", "64", "128"));
}

TEST_F(DropIn, StructMembersAreGuessedAndSetOneByOne) {
    const KernelResults kernel = sweep(case_file("structs"), "--global 1024 --local 64 --arg settings.scale=2");
    EXPECT_EQ(kernel.arguments.at(0).spec, "{scale=2, count=global.x}");
    EXPECT_EQ(status_of(kernel, "64"), "ok");
}

TEST_F(DropIn, ALargeProblemIsNotLeftIdle) {
    EXPECT_THAT(guesses_for(project_file("kernels/saxpy.cl"), "--global 134217728"), Contains("n=global.x"));
}

TEST_F(DropIn, AHashedHistogramGetsAllItsBins) {
    const std::string file = file_of(
        "kernel void k(global uint* v, global uint* h) { atomic_inc(&h[(v[get_global_id(0)] * 2654435761u) >> 22]); }");
    EXPECT_THAT(sizes_with(sweep(file, "--global 65536 --local 64,256"), Status::ok), ElementsAre("64", "256"));
}

TEST_F(DropIn, SparseRowsGetDataThatDoesWork) {
    EXPECT_THAT(guesses_for(case_file("sparse_rows"), "--global 4096"),
                ElementsAre("start=ramp(rows+1, 8)", "column=random(8*rows, 0, global.size)", "weight=random(8*rows)",
                            "x=random(rows)", "y=zeros(rows)", "rows=global.x"));
    EXPECT_THAT(sweep(case_file("sparse_rows"), "--global 4096 --local 64").findings,
                Not(Contains(Field(&Finding::kind, "no-output"))));
}

TEST_F(DropIn, LengthsFollowTheProblemAndTheGroup) {
    EXPECT_THAT(guesses_for(project_file("kernels/rms.cl")), Contains("counts=random(rows*columns)"));
    EXPECT_THAT(guesses_for(case_file("tree_sum")),
                AllOf(Contains("partial=zeros(groups.size)"), Contains("scratch=local(local.size)")));
    EXPECT_THAT(guesses_for(file_of(R"(kernel void k(global float* out, local float* tile) {
        tile[(get_local_id(1) + 2) * (get_local_size(0) + 2) + get_local_id(0) + 2] = 1;
        out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 1; })")),
                Contains("tile=local((local.x+2)*(local.y+2))"));
    EXPECT_THAT(
        guesses_for(
            file_of("kernel void k(global float* a, int n) { if (get_global_id(0) < n / 3) a[get_global_id(0)] = 1; }"),
            "--global 3072 --arg n=global.x"),
        Contains(testing::AnyOf("a=zeros(1024)", "a=zeros(n/2)")));
}

TEST_F(DropIn, AScaledGuardNeitherIdlesWorkItemsNorLeavesWorkUndone) {
    struct Case {
        std::string body;
        std::string guessed_limit;
        std::string problem;
    };
    for (const Case& each :
         std::vector<Case>{{"if (i < n / 4) a[i] = 1;", "4*global.x", "ceil_div(n, 4)"},
                           {"if (i >= (n + 3) >> 2) return; a[i] = 1;", "4*global.x", "ceil_div(n, 4)"},
                           {"if (3 * i + 2 < n) a[3 * i] = 1;", "3*global.x", "ceil_div(n, 3)"},
                           {"if (i < 2 * n) a[i] = 1;", "ceil_div(global.x, 2)", "2*n"},
                           {"if (i / 32 < n) a[i] = 1;", "ceil_div(global.x, 32)", "32*n"},
                           {"if (i < n) a[i] = 1; else if (i < 2 * n) a[i] = 2;", "ceil_div(global.x, 2)", "2*n"},
                           {"if (i < n / 2) a[i] = 1; else a[i] = 2;", "global.x", "n"},
                           {"if (i < n / 2) a[i] = 1; if (i < n) a[i] += 2;", "global.x", "n"},
                           {"i = get_group_id(0) * 64 + get_local_id(0); if (i < n) a[i] = 1;", "global.x", "n"},
                           {"i = get_group_id(0) * get_local_size(0) * 2 + get_local_id(0); if (i < n) a[i] = 1;",
                            "2*global.x", "ceil_div(n, 2)"}}) {
        const std::string file =
            file_of("kernel void k(global float* a, int n) { int i = get_global_id(0); " + each.body + " }");
        EXPECT_THAT(guesses_for(file, "--global 4096"), Contains("n=" + each.guessed_limit)) << each.body;
        EXPECT_THAT(guesses_for(file, "--arg n=3072"), Contains("global=" + each.problem)) << each.body;
    }
}

TEST_F(DropIn, AGuardThatIsAProductGivesTheProblemSize) {
    for (const char* const guard :
         {"i < w * h * 3", "i / 3 / w < h", "i / (3 * w) < h", "i / 3 / w < h && i < 3 * w * h"}) {
        const std::string file = file_of(fmt::format(
            "kernel void k(global float* a, int h, int w) {{ int i = get_global_id(0); if ({}) a[i] = 1; }}", guard));
        EXPECT_EQ(sweep(file, "--arg w=40 --arg h=30 --local 16").global, Extent::of({3600})) << guard;
        EXPECT_THAT(guesses_for(file), Contains(HasSubstr("=ceil_div(global.x, 3*"))) << guard;
    }
}

TEST_F(DropIn, ScalarsScaleAGuardAsConstantsDo) {
    for (const char* const body :
         {"if (i * step < n) a[i * step] = 1;", "if (i < n / step) a[i * step] = 1;",
          "if (i < (step - 1 + n) / step) a[i * step] = 1;", "if (i < n >> step) a[i << step] = 1;",
          "for (int j = 0; j < step; ++j) if (i * step + j < n) a[i * step + j] = 1;",
          "for (int j = i * step; j < min(n, (i + 1) * step); ++j) a[j] = 1;",
          "for (int j = i * step; j < (i + 1) * step && j < n; ++j) a[j] = 1;"}) {
        const std::string file = file_of(
            fmt::format("kernel void k(global float* a, int n, int step) {{ int i = get_global_id(0); {} }}", body));
        const bool shifts = std::string_view(body).find(">>") != std::string_view::npos;
        const std::string flags = shifts ? "--local 16 --arg step=2" : "--local 16 --arg step=4";
        EXPECT_EQ(sweep(file, flags + " --arg n=6400").global, Extent::of({1600})) << body;
        EXPECT_THAT(guesses_for(file, flags), Contains(shifts ? "n=(1<<step)*global.x" : "n=step*global.x")) << body;
    }
}

TEST_F(DropIn, AMemberThatWasSetScalesAGuard) {
    EXPECT_THAT(guesses_for(file_of(R"(typedef struct { int step; } Settings;
        kernel void k(global float* a, int n, Settings s) { int i = get_global_id(0) * s.step; if (i < n) a[i] = 1; })"),
                            "--arg s.step=6"),
                Contains("n=6*global.x"));
}

TEST_F(DropIn, EveryFactorOfALimitCounts) {
    using Case = std::tuple<std::string, i64, std::string>;
    for (const auto& [guard, items, guess] :
         {Case{"i < w * h * d", 4800, "d=ceil_div(global.x, w*h)"},
          Case{"i / (w * h) < d", 4800, "d=ceil_div(global.x, w*h)"},
          Case{"i < w * w", 1600, "w=1<<ceil_div(log2(2*global.x-1), 2)"},
          Case{"i < 1 << d", 16, "d=log2(2*global.x-1)"}, Case{"i < min(w, h)", 30, "h=global.x"},
          Case{"i < max(w, h)", 40, "w=global.x"}}) {
        const std::string file = file_of(fmt::format(
            "kernel void k(global float* a, int w, int h, int d) {{ int i = get_global_id(0); if ({}) a[i] = 1; }}",
            guard));
        EXPECT_EQ(sweep(file, "--arg w=40 --arg h=30 --arg d=4 --local 2").global, Extent::of({items})) << guard;
        EXPECT_THAT(guesses_for(file), Contains(guess)) << guard;
    }
}

TEST_F(DropIn, EachAxisFollowsWhatWasSetForIt) {
    const auto problem = [&](const std::string& body, const std::string& flags) {
        return guesses_for(file_of(fmt::format("kernel void k(global float* a, global float* b, int w, int h) {{ "
                                               "int x = get_global_id(0), y = get_global_id(1); {} }}",
                                               body)),
                           flags)
            .at(0);
    };
    EXPECT_THAT(problem("if (x < w && y < h) a[y * w + x] = 1;", "--arg w=640"), StartsWith("global=w, "));
    EXPECT_EQ(problem("if (x < w && y < w) a[y * w + x] = 1;", "--arg w=640"), "global=w, w");
    // Rows that are written must not overlap, but rows that are read may.
    EXPECT_THAT(problem("a[y * w + x] = b[y * h + x];", "--arg w=640 --arg h=3"), StartsWith("global=w, "));
}

TEST_F(DropIn, AGuardOnTasksGivesTheNumberOfGroups) {
    const std::string file = file_of(R"(kernel void k(global float* a, int n, int share) {
        int start = get_group_id(0) * share;
        for (int j = get_local_id(0); j < share; j += get_local_size(0)) if (start + j < n) a[start + j] += 1; })");
    EXPECT_THAT(guesses_for(file), Contains("n=share*groups.x"));
    EXPECT_THAT(guesses_for(file, "--arg n=9000 --arg share=300"), Contains("global=ceil_div(n, share)*local.x"));
}

TEST_F(DropIn, AHaloDoesNotScaleAGuard) {
    EXPECT_THAT(guesses_for(file_of(R"(kernel void k(global float* a, int n, int halo) {
        int i = (get_local_size(0) - 2 * halo) * get_group_id(0) + get_local_id(0);
        if (i < n && get_local_id(0) + 2 * halo < get_local_size(0)) a[i] = 1; })")),
                Contains("n=global.x"));
}

TEST_F(DropIn, ALoopOverTheRangeGetsAllOfItsBuffer) {
    const KernelResults line = sweep(file_of(R"(kernel void k(global float* a, int n) {
        for (int i = get_global_id(0); i < n; i += get_global_size(0)) a[i] *= 2; })"),
                                     "--global 65536 --arg n=96000 --local 64");
    EXPECT_EQ(status_of(line, "64"), "ok");
    EXPECT_EQ(line.arguments.at(0).spec, "random(n)");
    EXPECT_THAT(guesses_for(file_of(R"(kernel void k(global float* a, int w, int h) {
        for (int y = get_global_id(1); y < h; y += get_global_size(1))
            for (int x = get_global_id(0); x < w; x += get_global_size(0)) a[y * w + x] *= 2; })"),
                            "--global 256x256 --arg w=600 --arg h=420"),
                Contains("a=random(w*h)"));
}

TEST_F(DropIn, FixedWorkIsSharedAmongEnoughWorkItems) {
    const auto items_for = [&](const std::string& limit, const std::string& flags) {
        const std::string file = file_of(fmt::format(R"(kernel void k(global float* a, global float* b, int w, int h) {{
            for (int i = get_global_id(0); i < {}; i += get_global_size(0)) b[i] = 2 * a[i]; }})",
                                                     limit));
        return parse_extent(guesses_for(file, flags).at(0).substr(std::string_view("global=").size())).items();
    };
    EXPECT_EQ(items_for("w", "--arg w=10000019"), 1 << 20);
    for (const i64 items :
         {items_for("w", "--arg w=200000"), items_for("w * h", "--arg w=500 --arg h=400"), items_for("200000", "")})
        EXPECT_THAT(items, AllOf(testing::Ge(200000 / 8), testing::Le(200000)));
}

TEST_F(DropIn, ATriangleIsAsWideAsItIsHigh) {
    const auto problem = [&](const std::string& guard) {
        return guesses_for(file_of(fmt::format(R"(kernel void k(global float* a, int n) {{
            int x = get_global_id(0), y = get_global_id(1); if ({}) a[y * n + x] = 1; }})",
                                               guard)),
                           "--arg n=3000")
            .at(0);
    };
    EXPECT_EQ(problem("y < n && x <= y"), "global=n, n");
    EXPECT_EQ(problem("x > y && x < n"), "global=n, n");
    EXPECT_THAT(problem("y < n && 2 * x < y"), testing::Not("global=n, n"));
}

TEST_F(DropIn, WhatIsAddedToALimitIsLaunchedToo) {
    using Case = std::pair<std::string, i64>;
    for (const auto& [guard, items] :
         {Case{"i / (w + 2) < h", 42 * 30}, Case{"i < (w + 2) * (4 + h)", 42 * 34}, Case{"i < w + 1", 41},
          Case{"i < w / 2 + 1", 21}, Case{"i + 1 < w + 1", 40}, Case{"i < w - 1", 40}}) {
        const std::string file = file_of(fmt::format(
            "kernel void k(global float* a, int w, int h) {{ int i = get_global_id(0); if ({}) a[i] = 1; }}", guard));
        const KernelResults kernel = sweep(file, "--arg w=40 --arg h=30 --local 16");
        EXPECT_EQ(kernel.global, Extent::of({items})) << guard;
        EXPECT_EQ(status_of(kernel, "16"), "ok") << guard;
    }
    EXPECT_EQ(status_of(sweep(file_of("kernel void k(global float* a, int n) { int i = get_global_id(0); "
                                      "if (i < n + 1) a[i] = 1; }"),
                              "--global 1000 --local 64"),
                        "64"),
              "ok");
}

TEST_F(DropIn, TooMuchMemoryShrinksTheProblemAndIdlesNoGroup) {
    EXPECT_THAT(guesses_for(file_of("kernel void k(global double* a, int n) { int i = get_global_id(0); "
                                    "if (i < n) a[i * n + i] = 1; }")),
                testing::IsSupersetOf({"global=2048", "n=global.x"}));
}

TEST_F(DropIn, AMarginOrAThresholdIsNotTheProblemSize) {
    for (const char* const body :
         {"if (i < m || i >= n - m) return; b[i] = a[i - m] + a[i + m];", "if (m <= i && n > i) b[i] = a[i - m];",
          "if (i >= n) return; b[i] = i >= m ? a[i - m] + a[i] : a[i];", "if (i < n && i % 8 < m) a[i] = 1;",
          "if (i < n) a[i] = 1; if (i < m) b[i] = 2;"}) {
        const std::string file = file_of(fmt::format(
            "kernel void k(global float* a, global float* b, int n, int m) {{ int i = get_global_id(0); {} }}", body));
        EXPECT_EQ(sweep(file, "--arg n=5000 --arg m=3 --local 8").global, Extent::of({5000})) << body;
        EXPECT_THAT(guesses_for(file, "--arg m=3"), testing::IsSupersetOf({"global=1048576", "n=global.x"})) << body;
    }
}

TEST_F(DropIn, APitchHoldsItsLongestRow) {
    EXPECT_THAT(guesses_for(file_of(R"(kernel void k(global float* in, global float* out, int w) {
        int x = get_global_id(0), y = get_global_id(1);
        out[y * (w / 2) + x] = in[2 * y * w + 2 * x] + in[(2 * y + 1) * w + 2 * x + 1]; })")),
                Contains("w=2*global.x"));
    EXPECT_THAT(guesses_for(file_of(R"(kernel void k(global uchar* out, int w) {
        out[get_global_id(1) * w * 3 + get_global_id(0) * 3] = 1; })")),
                Contains("w=global.x"));
}

TEST_F(DropIn, IdsInAVectorKeepTheirAxes) {
    for (const char* const place : {"ids", "ids + (int2)(1, 1)", "((int4)(ids.yx, 0, 0)).yx"}) {
        const std::string file = file_of(fmt::format(R"(kernel void k(global float* out, int w, int h) {{
            int2 ids = (int2)(get_global_id(0), get_global_id(1)), at = {};
            if (at.x < w && at.y < h) out[at.y * w + at.x] = 1; }})",
                                                     place));
        EXPECT_THAT(guesses_for(file), testing::IsSupersetOf({"w=global.x", "h=global.y"})) << place;
        EXPECT_THAT(guesses_for(file, "--arg w=640 --arg h=480"), Contains("global=w, h")) << place;
    }
}

TEST_F(DropIn, AVectorOfIdsMayBeScaledOrComparedWhole) {
    const auto guesses = [&](const std::string& place, const std::string& is_outside) {
        return guesses_for(file_of(fmt::format(R"(kernel void k(global float* out, int w, int h) {{
            int x = get_global_id(0), y = get_global_id(1); int2 at = {};
            if ({}) return; out[at.y * w + at.x] = 1; }})",
                                               place, is_outside)));
    };
    const auto are_scaled = testing::IsSupersetOf({"w=4*global.x", "h=2*global.y"});
    EXPECT_THAT(guesses("(int2)(x, y) * (int2)(4, 2)", "at.x >= w || at.y >= h"), are_scaled);
    EXPECT_THAT(guesses("(int2)(4 * x, y << 1)", "any(at >= (int2)(w, h))"), are_scaled);
}

TEST_F(DropIn, TheProblemIsAsLargeAsTheUsersData) {
    const std::string source =
        file_of("kernel void k(global float* a, global float* b) { b[get_global_id(0)] = a[get_global_id(0)]; }");
    EXPECT_THAT(guesses_for(source, "--arg a=random(1000)"), ElementsAre("global=1000", "b=zeros(global.size)"));
}

TEST_F(DropIn, OutputsInAVaryingOrderAreSorted) {
    const KernelResults kernel =
        sweep(file_of(R"(kernel void k(global const int* in, global int* out, global int* count) {
        if (in[get_global_id(0)] > 50) out[atomic_inc(count)] = get_global_id(0); })"),
              "--global 65536 --local 16,64,96,256");
    EXPECT_EQ(kernel.checks.at("out"), "in sorted order, exactly");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("16", "64", "256"));
}

TEST_F(DropIn, ImagesSamplersAndFragmentsNeedNoSetUp) {
    const std::string before = scratch.write("before.cl", "#define GAIN 2\n");
    const KernelResults kernel =
        sweep(file_of(R"(kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t s) {
        int2 at = (int2)(get_global_id(0), get_global_id(1)); write_imageui(out, at, GAIN * read_imageui(in, s, at)); })"),
              "--local 8x8 --before " + before);
    EXPECT_EQ(status_of(kernel, "8x8"), "ok");
    EXPECT_THAT(kernel.findings, Not(Contains(Field(&Finding::kind, "no-output"))));
}

TEST_F(DropIn, MissingMacrosAndHeadersAreListedTogether) {
    const Outcome outcome = run_wgx(
        "sweep",
        file_of(
            "#include \"a.h\"\n#include \"b.h\"\nkernel void k(global T* a) { local float t[BLOCK]; t[0] = STEPS; }"));
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("\"a.h\""), HasSubstr("\"b.h\""),
                                      HasSubstr("-D 'T=float' -D 'BLOCK={local.x}' -D 'STEPS=4'")));
}

TEST_F(DropIn, SaysWhenAllIsNaN) {
    EXPECT_THAT(
        sweep(file_of("kernel void k(global float* a) { a[get_global_id(0)] = sqrt(-1 - a[get_global_id(0)]); }"),
              "--global 64 --local 8")
            .findings,
        has_finding("only-nan", "a"));
}

/// The analyzer compiles for SPIR, and so never sees the branch that the driver takes here.
constexpr const char* hidden_from_analyzer = "#ifdef __SPIR__\n#error not for the analyzer\n#endif\n";

TEST_F(DropIn, AnUnreadableKernelStillSweepsAndIsGuarded) {
    const std::string source = file_of(std::string(hidden_from_analyzer) + R"(kernel void k(global int* out) {
        if (get_local_size(0) == 32) __builtin_trap();
        out[get_global_id(0) + (get_local_size(0) == 16) - (get_local_size(0) == 8)] = 1; })");
    const KernelResults kernel = sweep(source, "--global 256 --local 8,16,32,64,128,96 --arg out=zeros(256)");
    EXPECT_THAT(kernel.screening, HasSubstr("was not screened"));
    EXPECT_THAT(status_of(kernel, "8"), StartsWith("unsafe: it writes 4 bytes before the start of out"));
    EXPECT_THAT(status_of(kernel, "16"), StartsWith("unsafe: it writes 4 bytes past the end of out"));
    EXPECT_THAT(status_of(kernel, "32"), StartsWith("crashed: the worker ended with signal"));
    EXPECT_THAT(status_of(kernel, "96"), StartsWith("invalid"));
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("64", "128"));
}

}  // namespace
}  // namespace wgx::test
