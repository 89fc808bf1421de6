#include "core/advice/launch_advice.hpp"
#include "core/experiment/outputs/fingerprint.hpp"
#include "core/sweep/plan.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

/// A sweep on the recorded H100, made by hand. The first row wins.
class LaunchAdvice : public testing::Test {
protected:
    Result& add(const std::string& local, double time_ns, i64 registers = 16, i64 local_bytes = 0) {
        Result& result =
            kernel.results.emplace_back(Result{.status = Status::ok, .median_ns = time_ns, .registers = registers});
        result.local = parse_extent(local);
        result.global = padded_to(kernel.global, *result.local);
        result.padded = result.global != kernel.global;
        result.groups = group_counts(kernel.global, *result.local);
        result.local_memory = {local_bytes};
        model_result(recorded_h100(), result);
        return result;
    }

    std::string advice(const std::string& kind, const std::optional<Trace>& trace = {}) {
        kernel.best = kernel.results.at(0);
        return advice_text(sweep_advice(kernel, recorded_h100(), trace), kind);
    }

    KernelResults kernel{.global = Extent::of({1 << 24})};
};

TEST_F(LaunchAdvice, AGoodKernelGetsNone) {
    add("256", 1e5);
    add("1", 1e7);
    kernel.best = kernel.results[0];
    EXPECT_THAT(sweep_advice(kernel, recorded_h100(), {}), testing::IsEmpty());
}

TEST_F(LaunchAdvice, DriverChoice) {
    add("256", 1e5);
    Result& driver = add("64", 1.1e5);
    driver.driver_local = std::exchange(driver.local, {});
    EXPECT_EQ(advice("driver-choice"), "");
    driver.median_ns = 4e5;
    EXPECT_THAT(advice("driver-choice"),
                AllOf(HasSubstr("picks 64"), HasSubstr("Pass 256"), HasSubstr("4.0x faster, measured")));
}

TEST_F(LaunchAdvice, PaddingThatWasMeasured) {
    kernel.global = parse_extent("4099x4093");
    add("32x32", 3e4);
    Result& exact = add("1x1", 3.1e4);
    EXPECT_EQ(advice("padding"), "");
    exact.median_ns = 9e6;
    EXPECT_THAT(advice("padding"), AllOf(HasSubstr("4128x4096"), HasSubstr("300x faster, measured")));
}

TEST_F(LaunchAdvice, PartialWarpsAndPaddingThatWasRefused) {
    add("8", 1e6);
    EXPECT_THAT(advice("partial-warps"),
                AllOf(HasSubstr("25% of the lanes"), HasSubstr("multiple of 32"), HasSubstr("estimated")));
    Result& wide = add("96", 2e6);
    EXPECT_EQ(advice("partial-warps"), "");
    wide.status = Status::invalid;
    wide.needs_padding = true;
    EXPECT_EQ(advice("partial-warps"), "");
    EXPECT_THAT(advice("padding"), AllOf(HasSubstr("cannot be padded"), HasSubstr("4.0x faster, estimated")));
}

TEST_F(LaunchAdvice, FewGroups) {
    kernel.global = Extent::of({65536});
    add("1024", 1e5);
    EXPECT_THAT(advice("few-groups"), HasSubstr("only 64 of the 132"));
    add("128", 2e5);
    EXPECT_EQ(advice("few-groups"), "");
    kernel.global = Extent::of({2048});
    EXPECT_THAT(advice("few-groups"), HasSubstr("2048 work-items"));
}

TEST_F(LaunchAdvice, OccupancyOnlyWhereItMatters) {
    add("256", 1e6, 69);
    EXPECT_THAT(advice("occupancy"), AllOf(HasSubstr("69 registers"), HasSubstr("Free 5 registers")));
    kernel.bandwidth = {1 << 30, 2700, 2900};
    EXPECT_EQ(advice("occupancy"), "");
    kernel.bandwidth.reset();
    add("256", 1.1e6, 32);
    EXPECT_EQ(advice("occupancy"), "");
}

TEST_F(LaunchAdvice, Spills) {
    Result& best = add("256", 1e6);
    best.spill_bytes = 0;
    EXPECT_EQ(advice("spills"), "");
    best.spill_bytes = 640;
    EXPECT_THAT(advice("spills"), HasSubstr("640 bytes"));
}

TEST_F(LaunchAdvice, BandwidthOnlyWithLittleArithmetic) {
    add("256", 1e6);
    Trace trace{.architecture = find_architecture("sm_90"),
                .groups_traced = 1,
                .traffic = {{"a", 1 << 28, 2048}},
                .steps = 4096};
    kernel.bandwidth = {1 << 28, 290, 2900};
    EXPECT_THAT(advice("bandwidth", trace), HasSubstr("10% of the 2900 GB/s"));
    kernel.bandwidth->gigabytes_a_second = 2000;
    EXPECT_EQ(advice("bandwidth", trace), "");
    kernel.bandwidth->gigabytes_a_second = 290;
    trace.steps = 400'000;
    EXPECT_EQ(advice("bandwidth", trace), "");
}

TEST(Fingerprint, AllowsRoundingAndNothingMore) {
    std::vector<float> values(100'000);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1 + static_cast<float>(scramble(i) % 1000) / 1000;
    const auto print = [](const std::vector<float>& each, i64 split = 1) {
        Fingerprinter printer(Layout::of(Scalar::float32), std::ssize(each));
        printer.add(split, std::as_bytes(std::span(each).subspan(split)));
        printer.add(0, std::as_bytes(std::span(each).first(split)));
        return printer.finish({});
    };
    const auto after = [&](const std::function<void(std::vector<float>&)>& change) {
        std::vector<float> changed = values;
        change(changed);
        return agreement_of(print(values), print(changed, 77'777));
    };
    EXPECT_EQ(after([](auto&) {}), Agreement::identical);
    EXPECT_EQ(after([](auto& all) {
                  for (float& each : all) each *= 1.000001F;
              }),
              Agreement::close);
    EXPECT_EQ(after([](auto& all) { all[4321] *= 1.05F; }), Agreement::different);
    EXPECT_EQ(after([](auto& all) { all[9] = NAN; }), Agreement::different);
    EXPECT_EQ(after([](auto& all) { std::reverse(all.begin(), all.begin() + 100); }), Agreement::different);
    EXPECT_EQ(after([](auto& all) { all.pop_back(); }), Agreement::unknown);
}

}  // namespace
}  // namespace wgx::test
