#include <random>

#include "core/base/text.hpp"
#include "core/device/compiler_report.hpp"
#include "core/report/occupancy_text.hpp"
#include "tests/support/support.hpp"

#ifdef WGX_HAS_CUDA_OCCUPANCY
#include <cuda_occupancy.h>
#endif

namespace wgx::test {
namespace {

Occupancy occupancy_on(const std::string& architecture, i64 items, std::optional<i64> registers, i64 bytes) {
    return model_occupancy(find_architecture(architecture), {Extent::of({items}), registers, bytes});
}

/// Compiles a kernel that takes exactly these resources for an AMD target.
std::string compile_for_amd(const std::string& target, i64 items, i64 registers, i64 bytes,
                            const std::string& output_flag) {
    const Scratch scratch;
    const std::string source = scratch.write(
        "k.cl", fmt::format("__attribute__((reqd_work_group_size({}, 1, 1))) kernel void k(global int* a) {{ volatile "
                            "local char t[{}]; t[a[0]] = 1;"
                            "__builtin_amdgcn_s_barrier(); __asm volatile(\"\" ::: \"v{}\"); a[0] = t[a[1]]; }}",
                            items, bytes, registers - 1));
    const std::vector<std::string> parts = split(target, '-');
    return run_program({WGX_CLANG_PATH, "-x", "cl", "-target", "amdgcn-amd-amdhsa", "-mcpu=" + parts[0],
                        parts.size() > 1 ? "-mwavefrontsize64" : "-O2", "-O2", "-nogpulib", output_flag, source, "-o",
                        "-"})
        .output;
}

TEST(Occupancy, EqualsEveryRowMeasuredOnTheH100) {
    const auto lines = split(trim(contents_of(project_file("tests/data/h100-residency.csv"))), '\n');
    ASSERT_EQ(lines.size(), 129);
    for (const std::string& line : std::span(lines).subspan(1)) {
        const auto row = split(line, ',');
        EXPECT_EQ(occupancy_on("sm_90", std::stol(row[2]), std::stol(row[0]), std::stol(row[1])).groups_per_unit,
                  std::stol(row[3]))
            << line;
    }
}

TEST(Occupancy, EqualsCudasCalculator) {
#ifdef WGX_HAS_CUDA_OCCUPANCY
    for (const Architecture& architecture : architectures()) {
        if (!architecture.name.starts_with("sm_")) continue;
        cudaOccDeviceProp device;
        device.computeMajor = std::stoi(architecture.name.substr(3)) / 10;
        device.computeMinor = std::stoi(architecture.name.substr(3)) % 10;
        device.maxThreadsPerBlock = 1024;
        device.maxThreadsPerMultiprocessor = static_cast<int>(32 * architecture.max_warps);
        device.regsPerBlock = static_cast<int>(architecture.max_group_registers);
        device.regsPerMultiprocessor = 65536;
        device.warpSize = 32;
        device.sharedMemPerBlock = device.sharedMemPerBlockOptin = 49152;
        device.sharedMemPerMultiprocessor = architecture.local_bytes_per_unit;
        device.reservedSharedMemPerBlock = architecture.local_reserved;
        device.numSms = 1;
        std::mt19937 random(device.computeMajor);
        for (int point = 0; point < 5000; ++point) {
            const int items = std::uniform_int_distribution(1, point % 2 == 0 ? 1024 : 128)(random);
            cudaOccFuncAttributes kernel;
            kernel.maxThreadsPerBlock = 1024;
            kernel.numRegs = std::uniform_int_distribution(1, point % 3 == 0 ? 255 : 64)(random);
            kernel.sharedSizeBytes = std::uniform_int_distribution(0, point % 5 < 2 ? 50000 : 4000)(random);
            const cudaOccDeviceState state;
            cudaOccResult expected{};
            ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&expected, &device, &kernel, &state, items, 0),
                      CUDA_OCC_SUCCESS)
                << architecture.name;
            const Occupancy modelled = model_occupancy(
                architecture, {Extent::of({items}), kernel.numRegs, static_cast<i64>(kernel.sharedSizeBytes)});
            ASSERT_EQ(modelled.groups_per_unit, expected.activeBlocksPerMultiprocessor)
                << architecture.name << ", " << items << " items, " << kernel.numRegs << " registers, "
                << kernel.sharedSizeBytes << " bytes";
            ASSERT_EQ(modelled.limits.at("registers"), expected.blockLimitRegs);
        }
    }
#else
    GTEST_SKIP() << "cuda_occupancy.h is not installed";
#endif
}

TEST(Occupancy, AgreesWithClangForAmd) {
    // Clang counts waves a SIMD and does not ask whether whole groups fit. With four waves a group, the two are one.
    for (const std::string target :
         {"gfx906", "gfx908", "gfx90a", "gfx1010", "gfx1030", "gfx1030-wave64", "gfx1100", "gfx1100-wave64", "gfx1102"})
        for (const auto& [registers, bytes] : std::vector<std::pair<i64, i64>>{{8, 512},
                                                                               {25, 512},
                                                                               {41, 512},
                                                                               {65, 1024},
                                                                               {71, 12288},
                                                                               {97, 512},
                                                                               {129, 512},
                                                                               {200, 512},
                                                                               {256, 512},
                                                                               {8, 7168},
                                                                               {8, 14336},
                                                                               {32, 22016},
                                                                               {8, 33280},
                                                                               {8, 65536}}) {
            const i64 items = 4 * find_architecture(target).warp_size;
            const std::string listing = compile_for_amd(target, items, registers, bytes, "-S");
            const auto printed = listing.find("; Occupancy: ");
            ASSERT_NE(printed, std::string::npos) << target;
            EXPECT_EQ(occupancy_on(target, items, registers, bytes).groups_per_unit,
                      std::stol(listing.substr(printed + 13)))
                << target << " " << registers << " " << bytes;
        }
}

TEST(Occupancy, ReadsRegistersFromAnAmdBinary) {
    KernelLimits limits;
    read_code_object(compile_for_amd("gfx906", 256, 200, 512, "-c"), "k", limits);
    EXPECT_EQ(limits.registers, 200);
    EXPECT_EQ(limits.spill_bytes, 0);
}

TEST(Occupancy, SaysWhatToFree) {
    const Architecture h100 = find_architecture("sm_90");
    EXPECT_EQ(savings_for_one_more_group(h100, {Extent::of({256}), 69, 0}).registers, 5);
    EXPECT_EQ(savings_for_one_more_group(h100, {Extent::of({256}), 32, 40004}).local_memory_bytes, 40004 - 37888);
    const Savings both = savings_for_one_more_group(h100, {Extent::of({256}), 44, 40004});
    EXPECT_TRUE(both.registers && both.local_memory_bytes);
    const Savings neither = savings_for_one_more_group(h100, {Extent::of({256}), 32, 100});
    EXPECT_FALSE(neither.registers || neither.local_memory_bytes);
}

TEST(Occupancy, ShowsWhatThePercentageHides) {
    const Occupancy partial = occupancy_on("sm_90", 48, 14, 0);
    EXPECT_EQ(partial.occupancy, 1);
    EXPECT_EQ(partial.lanes_filled, 0.75);
    const DeviceUse use = model_device_use(partial, Extent::of({1000}), Extent::of({48}), 132).value();
    EXPECT_DOUBLE_EQ(use.units_used, 21.0 / 132);
    EXPECT_NEAR(use.padded_items, 8.0 / 1008, 1e-12);
}

TEST(Occupancy, NeverPassesOffTheUnknownAsKnown) {
    EXPECT_EQ(occupancy_cell(occupancy_on("sm_90", 256, {}, 0)).shown, "≤ 100%");
    EXPECT_FALSE(occupancy_on("cpu", 256, {}, 0).occupancy);
    const Occupancy unknown =
        model_occupancy(architecture_of({.name = "Mali", .max_work_group_size = 512, .local_memory_bytes = 32768}),
                        {Extent::of({64}), {}, 4096});
    EXPECT_EQ(unknown.basis, Basis::at_least);
    EXPECT_EQ(unknown.limits.at("local-memory"), 8);
    EXPECT_FALSE(unknown.occupancy);
    EXPECT_EQ(architecture_of(recorded_h100()).name, "sm_90");
    EXPECT_EQ(architecture_of({.architecture = "gfx1031", .warp_size = 64}).name, "gfx1030-wave64");
    EXPECT_EQ(occupancy_on("xe-hpg", 128, 128, 17000).groups_per_unit, 4);
}

TEST(LocalMemoryPlan, FindsTheLargestGroups) {
    const OccupancyReport report = answer({.architecture = find_architecture("sm_75"),
                                           .local = Extent::of({128}),
                                           .registers = 32,
                                           .local_bytes_per_item = 60});
    EXPECT_EQ(report.plan.largest_group_that_fits, 819);
    EXPECT_EQ(report.plan.largest_group_at_no_cost, 819);
    const OccupancyReport heavy = answer({.architecture = find_architecture("sm_90"),
                                          .local = Extent::of({64}),
                                          .registers = 32,
                                          .local_bytes_per_item = 200});
    EXPECT_EQ(heavy.plan.largest_group_that_fits, 245);
    EXPECT_EQ(heavy.plan.largest_group_at_no_cost, 31);
}

}  // namespace
}  // namespace wgx::test
