#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

using testing::IsSupersetOf;
using testing::StartsWith;

constexpr const char* tree_sum_flags =
    "--global 12288 --arg in=random(global.x) --arg partial=zeros(groups.size) --arg scratch=local(local.size) ";
constexpr const char* tile_flags =
    "--global 192x192 --arg in=random(global.size) --arg out=zeros(global.size) --arg width=192 ";

TEST(Cases, TreeSumIsNotDecidedByAMajority) {
    const KernelResults kernel =
        sweep(case_file("tree_sum"), std::string(tree_sum_flags) + "--local 48,96,192,64,128 --compare partial=sum");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("64", "128"));
    EXPECT_THAT(sizes_with(kernel, Status::wrong), ElementsAre("48", "96", "192"));
    EXPECT_EQ(kernel.reference, "128 (a power of two)");
    EXPECT_TRUE(all_powers_of_two(kernel.best.value().local.value()));
}

TEST(Cases, TreeSumHasNoWinnerAmongWrongSizesAlone) {
    const KernelResults kernel = sweep(case_file("tree_sum"), std::string(tree_sum_flags) + "--local 48,96,192");
    EXPECT_THAT(sizes_with(kernel, Status::wrong), ElementsAre("48", "96", "192"));
    EXPECT_EQ(kernel.results.size(), 3);
    EXPECT_FALSE(kernel.best);
}

TEST(Cases, MacroTileNamesItsMissingMacro) {
    const Outcome outcome = run_wgx("sweep", case_file("macro_tile"), tile_flags);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("macro_tile.cl:2"), HasSubstr("-D 'TILE={local.x}'")));
}

TEST(Cases, MacroTileIsRightForSquaresOnly) {
    const KernelResults kernel =
        sweep(case_file("macro_tile"),
              std::string(tile_flags) + "-D TILE={local.x} --local 8x8,16x16,32x32,16x8,8x16,driver");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("8x8", "16x16", "32x32"));
}

TEST(Cases, ClearsItsMaskDoesTheFullWorkEveryTime) {
    const std::string flags = "--global 65536 --local 64 --arg value=random(65536) --arg pending=";
    const Result working = row_of(sweep(case_file("clears_its_mask"), flags + "fill(65536,1)"), "64");
    const KernelResults idle = sweep(case_file("clears_its_mask"), flags + "zeros(65536)");
    EXPECT_GE(working.samples, 3);
    EXPECT_GT(working.min_ns.value(), 10 * row_of(idle, "64").min_ns.value());
    EXPECT_THAT(idle.findings, testing::Contains(Field(&Finding::kind, "no-output")));
}

TEST(Cases, AHangIsOneRow) {
    const KernelResults kernel = sweep(case_file("hostile_sizes"),
                                       "--kernel hangs_at_64 --global 1024 --local 32,64,128,256 --timeout 1 --arg "
                                       "flag=zeros(1) --arg out=zeros(1024)");
    EXPECT_THAT(status_of(kernel, "64"), StartsWith("timeout: a launch did not finish in 1 s"));
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("32", "128", "256"));
}

TEST(Cases, AWildWriteIsOneRow) {
    const KernelResults kernel =
        sweep(case_file("hostile_sizes"),
              "--kernel crashes_at_128 --global 1024 --local 32,64,128,256 --arg out=zeros(1024)");
    EXPECT_THAT(status_of(kernel, "128"), testing::AnyOf(StartsWith("crashed: "), StartsWith("unsafe: ")));
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("32", "64", "256"));
}

TEST(Cases, PrintingIsKeptApartAndCapped) {
    const KernelResults kernel =
        sweep(case_file("hostile_sizes"), "--kernel prints --global 1024 --local 32,64 --arg out=zeros(1024)");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("32", "64"));
    EXPECT_THAT(kernel.printed, AllOf(HasSubstr(R"(says {"hello"})"), HasSubstr("left out")));
    EXPECT_LT(kernel.printed.size(), 4200);
}

TEST(Cases, LocalHogNeverReachesTheDriverOverBudget) {
    const Report report =
        sweep_report(case_file("local_hog"),
                     "--global 4096 --local 1,2,2048,4096 --arg data=random(4096) --arg stage=local(2048*local.size)");
    EXPECT_THAT(sizes_with(report.kernels.at(0), Status::ok), ElementsAre("1", "2"));
    EXPECT_THAT(status_of(report.kernels[0], "4096"),
                AllOf(StartsWith("invalid: needs 33554432 bytes"),
                      HasSubstr(std::to_string(report.device.local_memory_bytes))));
}

TEST(Cases, StructsTakeTheirMembersByName) {
    const KernelResults kernel =
        sweep(case_file("structs"),
              "--global 1024 --local 64 --arg settings={count=1024,scale=2} --arg bias=0.5 "
              "--arg particles=members(1024,position={1,2,3}) --arg out=zeros(1024) --expect out=fill(1024,6.5)");
    EXPECT_EQ(status_of(kernel, "64"), "ok");
    EXPECT_THAT(kernel.arguments, ElementsAre(Field(&ArgumentSetup::size, 16), testing::Field(&ArgumentSetup::size, 32),
                                              Field(&ArgumentSetup::size, 4), testing::Field(&ArgumentSetup::size, 4)));
}

}  // namespace
}  // namespace wgx::test
