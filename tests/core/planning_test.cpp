#include "core/device/compiler_report.hpp"
#include "core/device/launch_rules.hpp"
#include "core/report/json_files.hpp"
#include "core/report/results_table.hpp"
#include "core/sweep/candidates.hpp"
#include "core/sweep/sweep.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

using testing::IsSupersetOf;

std::vector<std::string> default_sizes(const std::string& global, bool uneven = false, i64 multiple = 32) {
    std::vector<std::string> names;
    for (const Extent& size :
         default_local_sizes(parse_extent(global), {1024, Extent::of({1024, 1024, 64}), multiple, uneven}))
        names.push_back(to_string(size));
    return names;
}

/// Answers as NVIDIA's driver does for a kernel of 69 registers: it reports 256, and refuses 1024.
class RecordedDriver : public Helper {
public:
    void tell(const Message& /*request*/) override {}
    void discard() override {}
    u64 generation() const override { return 0; }

private:
    Message exchange(const Message& request, double /*launch_seconds*/) override {
        const std::vector<Signature> kernels{{.name = "k"}};
        if (std::holds_alternative<Inspect>(request)) return Inspected{true, "", kernels};
        if (std::holds_alternative<Build>(request)) return Built{true, "", {{"k", {256, 32, 1, 0, 69}}}, kernels};
        if (std::holds_alternative<FindUses>(request)) return Failure{.message = "unreadable"};
        const auto* const check = std::get_if<Check>(&request);
        const auto* const time = std::get_if<Time>(&request);
        if (check == nullptr && time == nullptr) return Failure{.message = "not recorded"};
        const Time launches = check != nullptr ? Time{{check->launch}, {1}} : *time;
        Timed timed;
        for (std::size_t i = 0; i < launches.counts.size(); ++i) {
            const i64 items = launches.launches[i].local.value_or(Extent{}).items();
            if (items > 896)
                return Failure{FailureKind::refused, "clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES (-5)"};
            timed.times_ns.emplace_back(launches.counts[i], ratio(1 << 20, items));
        }
        if (check != nullptr) return Checked{timed};
        return timed;
    }
};

TEST(Candidates, CoverPowersMultiplesAndDivisors) {
    EXPECT_EQ(default_sizes("4194304", true).size(), 37);
    EXPECT_THAT(default_sizes("12288", false, 8), IsSupersetOf({"1", "48", "96", "192", "1024"}));
    EXPECT_THAT(default_sizes("1000"), IsSupersetOf({"64", "100", "250"}));
    EXPECT_THAT(default_sizes("318x319"), IsSupersetOf({"32x8", "159x1", "53x11", "6x29"}));
    EXPECT_THAT(default_sizes("96x48x12"), IsSupersetOf({"32x4x1", "8x4x4"}));
    EXPECT_THAT(default_sizes("4099x4093"), Contains("1x1"));
    EXPECT_THAT(default_sizes("1x1x1"), ElementsAre("1x1x1"));
    EXPECT_THAT(default_sizes("64"), Not(Contains("128")));
}

TEST(LaunchRules, SayWhichIsBrokenWithItsNumbers) {
    const Device h100 = recorded_h100();
    EXPECT_THAT(broken_device_rule(h100, Extent::of({64, 32})).value(), AllOf(HasSubstr("2048"), HasSubstr("1024")));
    EXPECT_THAT(broken_device_rule(h100, Extent::of({1, 1, 128})).value(),
                HasSubstr("128 in z exceeds the device's limit of 64"));
    EXPECT_EQ(broken_division_rule(Extent::of({318, 319}), Extent::of({2, 8})),
              "8 does not divide the global size 319 in y");
    EXPECT_TRUE(needs_uniform_groups(h100, "-cl-std=CL2.0"));
    EXPECT_TRUE(needs_uniform_groups({.non_uniform_groups = true}, ""));
    EXPECT_FALSE(needs_uniform_groups({.non_uniform_groups = true}, "-cl-std=CL2.0"));

    const Launch launch{.local = Extent::of({512})};
    EXPECT_FALSE(broken_kernel_rule(h100, {}, {256}, launch));
    EXPECT_THAT(broken_kernel_rule({.max_work_group_size = 1024}, {}, {256}, launch).value(),
                HasSubstr("limit of 256"));
    EXPECT_THAT(broken_kernel_rule(h100, {}, {256, 32, 50000}, launch).value(),
                AllOf(HasSubstr("50000"), HasSubstr("49152")));
}

TEST(Sweep, GoesPastTheLimitThatNvidiaReports) {
    const Scratch scratch;
    RecordedDriver driver;
    BlobStore blobs;
    Bench bench(driver, driver, blobs, recorded_h100());
    const OpenedExperiment opened = open_experiment({.source = scratch.write("k.cl", ""), .global = "1048576"}, bench);
    KernelResults results;
    sweep_kernel(set_up_kernel(opened, opened.kernels.at(0), bench), 60, bench, results, [](const Progress&) {});
    EXPECT_EQ(results.best.value().local, Extent::of({512}));
    EXPECT_TRUE(row_of(results, "512").above_reported_limit);
    EXPECT_FALSE(row_of(results, "256").above_reported_limit);
    EXPECT_THAT(status_of(results, "1024"), AllOf(HasSubstr("invalid"), HasSubstr("69 registers")));
}

TEST(CompilerReport, IsReadForEachKernel) {
    const std::string log = contents_of(project_file("tests/data/h100-build.log"));
    KernelLimits light;
    KernelLimits spilling;
    KernelLimits cached;
    read_compiler_report(log, "light", light);
    read_compiler_report(log, "light_spilling", spilling);
    read_compiler_report("", "light", cached);
    EXPECT_EQ(light.registers, 10);
    EXPECT_EQ(light.spill_bytes, 0);
    EXPECT_GT(spilling.spill_bytes, 0);
    EXPECT_FALSE(cached.registers);
}

TEST(DeviceChoice, PrefersAGpu) {
    const std::vector<Device> devices{{.index = 0, .name = "pthread", .type = DeviceType::cpu},
                                      {.index = 1, .name = "RTX 4090"}};
    EXPECT_EQ(choose_device(devices, "").index, 1);
    EXPECT_EQ(choose_device(devices, "4090").index, 1);
    EXPECT_EQ(choose_device(devices, "CPU").index, 0);
    EXPECT_THAT(input_error_of([&] { choose_device(devices, "7"); }), HasSubstr("1 (RTX 4090)"));
}

TEST(Protocol, SurvivesSplitFramesAndRefusesDamage) {
    const std::string body = encode(Time{{{.program = {~u64{0}, "caf\xE9"}, .local = Extent::of({32, 8})}}, {3}});
    std::string stream = frame_header(body.size()) + body.substr(0, 5);
    EXPECT_FALSE(take_frame(stream));
    stream += body.substr(5);
    EXPECT_EQ(encode(decode(take_frame(stream).value())), body);
    EXPECT_TRUE(stream.empty());
    EXPECT_THROW(decode(body.substr(0, 9)), Error);
}

TEST(Report, OfTheFirstFormatOpensWhole) {
    const Report report = load_report(project_file("tests/data/h100-report-format-1.json"));
    EXPECT_THAT(verdict_of(report),
                AllOf(HasSubstr("Use rms_column with local size"), HasSubstr("faster than rms_row")));
    EXPECT_TRUE(row_of(report.kernels.at(0), "1024").above_reported_limit);
    EXPECT_THAT(input_error_of([] { parse_report(R"({"format": 2})", "r"); }), HasSubstr("later"));
    EXPECT_THAT(input_error_of([] { parse_report("[1", "r"); }), HasSubstr("cannot read r"));
}

TEST(Csv, KeepsTextAsText) {
    const Table table{{{"a"}, {"b"}, {"c"}}, {{text_cell("=1+1"), text_cell("say \"x\", y"), count_cell(-4750000)}}};
    EXPECT_EQ(to_csv(table), "a,b,c\n'=1+1,\"say \"\"x\"\", y\",-4750000\n");
}

}  // namespace
}  // namespace wgx::test
