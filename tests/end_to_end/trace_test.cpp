#include "core/memory/trace.hpp"

#include "core/base/json.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

using testing::IsEmpty;

Trace trace(const std::string& file, const std::string& flags) {
    const Outcome outcome = run_wgx(
        "trace", file, "--json - " + flags + (flags.find("--arch") == std::string::npos ? " --arch sm_90" : ""));
    if (outcome.output.empty()) throw Error(outcome.errors);
    return Json::parse(outcome.output).get<Trace>();
}

std::vector<std::string> findings_of(const Trace& trace) {
    std::vector<std::string> texts;
    for (const Finding& finding : trace.findings)
        if (finding.remedy.empty())
            texts.push_back(fmt::format("{} at {}: {}", finding.kind, finding.line.value_or(0), finding.message));
    return texts;
}

std::vector<std::string> findings_in(const std::string& source, const std::string& flags) {
    const Scratch scratch;
    return findings_of(trace(scratch.write("k.cl", source),
                             "--global 256 --arg a=random(256) " + (flags.empty() ? "--local 64" : flags)));
}

void expect_hardware_counters(const std::string& kernels, const std::string& counters) {
    const auto lines = split(trim(contents_of(project_file("tests/data/" + counters))), '\n');
    const auto keys = split(lines.at(0), ',');
    ASSERT_GT(lines.size(), 30);
    for (const std::string& line : std::span(lines).subspan(1)) {
        const auto row = split(line, ',');
        const Json totals = trace(project_file("tests/data/" + kernels),
                                  fmt::format("--groups all --kernel {} --global {} --local {} --arg n={} --arg p={} "
                                              "--arg in=random(n*64) --arg out=zeros(n*64)",
                                              row[0], row[1], row[2], row[3], row[4]))
                                .totals;
        for (std::size_t i = 5; i < keys.size(); ++i)
            EXPECT_EQ(totals.at(keys[i]).dump(), row[i]) << keys[i] << " of " << line;
    }
}

TEST(Trace, EqualsTheH100sCounters) {
    expect_hardware_counters("patterns.cl", "h100-counters.csv");
}

TEST(Trace, EqualsTheH100sCountersForWideAndMaskedAccesses) {
    expect_hardware_counters("more_patterns.cl", "h100-more-counters.csv");
}

TEST(Trace, NamesPatternsOnEachArchitecture) {
    const auto load = [](const std::string& flags) {
        const Trace traced =
            trace(project_file("tests/data/patterns.cl"),
                  "--global 64 --local 64 --arg n=64 --arg in=random(n*64) --arg out=zeros(n*64) " + flags);
        const Site site = *std::ranges::find(traced.sites, "in", &Site::buffer);
        return fmt::format("{} {} {}/{}", name_of(site.pattern), site.lane_stride_bytes.value_or(-1), site.transfers,
                           site.requests);
    };
    EXPECT_EQ(load("--kernel strided --arg p=1"), "contiguous 4 8/2");
    EXPECT_EQ(load("--kernel strided --arg p=40"), "strided 160 64/2");
    EXPECT_EQ(load("--kernel shifted --arg p=1"), "misaligned 4 10/2");
    EXPECT_EQ(load("--kernel broadcast --arg p=32"), "broadcast 0 2/2");
    EXPECT_EQ(load("--kernel strided --arg p=1 --arch gfx906"), "contiguous 4 4/1");
    EXPECT_EQ(load("--kernel strided --arg p=1 --arch gfx1100"), "contiguous 4 2/2");
    EXPECT_EQ(load("--kernel strided --arg p=2 --arch xe-hpg"), "strided 8 8/4");
    EXPECT_EQ(load("--kernel strided --arg p=16 --arch cpu"), "strided 64 64/8");
    const Scratch scratch;
    const Trace gather = trace(
        scratch.write("k.cl",
                      "kernel void k(global int* a, global int* b) { b[get_global_id(0)] = a[a[get_global_id(0)]]; }"),
        "--global 64 --arg a=random(9999,0,9999) --arg b=zeros(64)");
    EXPECT_EQ(gather.sites.at(0).pattern, Pattern::scattered);
}

TEST(Trace, FindsEachFaultAtItsLine) {
    EXPECT_THAT(findings_of(trace(case_file("one_past_end"),
                                  "--global 1024 --arg n=1024 --arg in=random(n) --arg out=zeros(n)")),
                ElementsAre("out-of-bounds at 3: work-item 1023 reads in[1024], past the end of its 1024 elements; in "
                            "needs at least 1025"));
    EXPECT_THAT(
        findings_of(trace(case_file("missing_barrier"),
                          "--global 1024 --arg in=random(1024) --arg out=zeros(1024) --arg stage=local(local.size)")),
        ElementsAre(AllOf(HasSubstr("race at 4"), HasSubstr("writes at line 3"))));
    EXPECT_THAT(
        findings_of(trace(case_file("return_before_barrier"),
                          "--global 1000 --local 64 --arg n=1000 --arg data=random(n) --arg stage=local(local.size)")),
        ElementsAre(HasSubstr("divergent-barrier at 5: only 40 of a group's 64")));
    EXPECT_THAT(
        findings_in("kernel void k(global int* a) { local int t[64];\natomic_inc(&t[a[get_global_id(0)] % 64]); }", ""),
        ElementsAre(HasSubstr("uninitialised at 2")));
    EXPECT_THAT(findings_in("kernel void k(global int* a) { a[0] += get_group_id(0) + 1; }", "--local 1"),
                ElementsAre(HasSubstr("another group")));
    // The optimiser deletes this load, and the fault must still be found.
    EXPECT_THAT(findings_in("kernel void k(global int* a) { int unused = a[-1] * 0; }", ""),
                ElementsAre(HasSubstr("reads a[-1], before the start")));
}

TEST(Trace, InventsNoFaults) {
    EXPECT_THAT(findings_of(trace(
                    case_file("tree_sum"),
                    "--global 1024 --arg in=random(1024) --arg partial=zeros(groups.x) --arg scratch=local(local.x)")),
                IsEmpty());
    EXPECT_THAT(findings_in("kernel void k(global int* a) { atomic_add(a, 1); }", ""), IsEmpty());
    EXPECT_THAT(findings_in("kernel void k(global char* a) { a[get_global_id(0)] += 1; }", ""), IsEmpty());
    EXPECT_THAT(findings_in("kernel void k(global float* a) { local float2 t[64]; int l = get_local_id(0); t[l].x = 1; "
                            "t[l].y = 2; a[get_global_id(0)] = t[l].x; }",
                            ""),
                IsEmpty());
    EXPECT_THAT(findings_in("kernel void k(global int* a) { a[0] = 777; }", ""),
                ElementsAre(HasSubstr("same-value-stores")));
}

TEST(Trace, StopsAtWhatItCannotInterpretOrFinish) {
    EXPECT_THAT(
        findings_in("int mystery(int);\nkernel void k(global int* a) { a[get_global_id(0)] = mystery(1); }", ""),
        ElementsAre("unsupported at 2: the analyzer cannot interpret the function mystery"));
    const Trace endless = trace(case_file("hostile_sizes"),
                                "--kernel hangs_at_64 --global 64 --local 64 --arg flag=zeros(1) --arg out=zeros(64)");
    EXPECT_FALSE(endless.complete);
    EXPECT_THAT(
        findings_of(endless),
        ElementsAre(HasSubstr("budget at 4: a work-group was still running here at the budget of 500 million steps")));
    EXPECT_GT(endless.sites.at(0).requests, 1000);
}

TEST(Trace, ExportsBothRmsFormsSideBySide) {
    const Scratch scratch;
    const Outcome outcome = run_wgx(
        "trace", project_file("kernels/rms.wgx.toml"),
        "--arch sm_90 --global 50000000 --groups 0 --csv " + scratch.path("t.csv") + " --svg " + scratch.path("t.svg"));
    EXPECT_THAT(
        outcome.output,
        HasSubstr("at addresses 160 bytes apart. That fetches 32 sectors of 32 bytes where 4 would do: 88% is wasted"));
    EXPECT_THAT(contents_of(scratch.path("t.csv")),
                AllOf(HasSubstr(",counts,global,load,strided,"), HasSubstr(",counts,global,load,contiguous,")));
    EXPECT_THAT(contents_of(scratch.path("t.svg")), AllOf(HasSubstr("rms_row"), HasSubstr("rms_column")));
}

}  // namespace
}  // namespace wgx::test
