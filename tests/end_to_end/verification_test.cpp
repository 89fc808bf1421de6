#include <random>

#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

class Verification : public testing::Test {
protected:
    KernelResults sweep_source(const std::string& source, const std::string& flags) {
        return sweep(scratch.write("k.cl", source), flags);
    }

    static constexpr const char* size_dependent =
        "kernel void k(global int* out) { out[get_global_id(0)] = get_local_size(0) == 32; }";
    static constexpr const char* three_sizes = "--global 256 --local 16,32,64 --arg out=zeros(256) ";
    Scratch scratch;
};

TEST_F(Verification, PowersOfTwoThatDisagreeAreDisputed) {
    const KernelResults kernel = sweep_source(size_dependent, three_sizes);
    EXPECT_THAT(sizes_with(kernel, Status::disputed), ElementsAre("16", "32", "64"));
    EXPECT_THAT(row_of(kernel, "16").reason, HasSubstr("--reference"));
    EXPECT_FALSE(kernel.best);
}

TEST_F(Verification, TheUserCanSettleADispute) {
    for (const char* const flag : {"--reference 32", "--expect out=fill(256,1)"}) {
        const KernelResults kernel = sweep_source(size_dependent, std::string(three_sizes) + flag);
        EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("32")) << flag;
        EXPECT_THAT(sizes_with(kernel, Status::wrong), ElementsAre("16", "64")) << flag;
    }
    EXPECT_EQ(
        sizes_with(sweep_source(size_dependent, std::string(three_sizes) + "--compare out=ignore"), Status::ok).size(),
        3);
}

TEST_F(Verification, OnePowerOfTwoDoesNotVouchForItself) {
    const KernelResults kernel =
        sweep_source("kernel void k(global int* out) { out[get_global_id(0)] = get_local_id(0) < 64; }",
                     "--global 768 --local 48,96,128");
    EXPECT_THAT(sizes_with(kernel, Status::disputed), ElementsAre("48", "96", "128"));
}

TEST_F(Verification, ExpectedDataForOneOutputDoesNotExcuseAnother) {
    const std::string source =
        "kernel void k(global int* known, global int* other) { known[get_global_id(0)] = 1; other[get_global_id(0)] = "
        "get_local_size(0) % 3 == 0; }";
    const KernelResults kernel = sweep_source(source, "--global 384 --local 48,96 --expect known=fill(384,1)");
    EXPECT_THAT(sizes_with(kernel, Status::wrong), ElementsAre("48", "96"));
    EXPECT_THAT(row_of(kernel, "48").reason, Not(HasSubstr("expected")));
}

TEST_F(Verification, AgreeingOnAMaximumIsNotProof) {
    const std::string source = R"(kernel void k(global const int* in, global int* most, local int* t) {
        int l = get_local_id(0); t[l] = in[get_global_id(0)];
        for (int s = get_local_size(0) / 2; s > 0; s /= 2) { barrier(CLK_LOCAL_MEM_FENCE); if (l < s) t[l] = max(t[l], t[l + s]); }
        if (l == 0) most[get_group_id(0)] = t[0]; })";
    EXPECT_THAT(sizes_with(sweep_source(source, "--global 49152 --local 48,64,96"), Status::ok), ElementsAre("64"));
}

TEST_F(Verification, ARequiredSizeIsTheOnlyOneAndTheReference) {
    const std::string source =
        "__attribute__((reqd_work_group_size(12, 4, 1))) kernel void k(global int* out) { out[get_global_id(1) * 48 + "
        "get_global_id(0)] = 1; }";
    const KernelResults kernel =
        sweep_source(source, "--global 48x48 --local 12x4,16x16,driver --arg out=zeros(global.size)");
    EXPECT_EQ(kernel.reference, "12x4 (the required size)");
    EXPECT_THAT(sizes_with(kernel, Status::invalid), ElementsAre("16x16", "driver's choice"));
    EXPECT_THAT(row_of(kernel, "16x16").reason, HasSubstr("reqd_work_group_size(12, 4, 1)"));
}

TEST_F(Verification, ParametersBecomeMacrosAndAreChecked) {
    const std::string source =
        "kernel void k(global int* out) { for (int i = 0; i < WPT; ++i) out[get_global_id(0) * WPT + i] = 7; }";
    const KernelResults kernel =
        sweep_source(source, "--global 256/WPT --param WPT=3,1,2,4 --where WPT!=4 --local 1 --arg out=zeros(256)");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("1, WPT=1", "1, WPT=2"));
    EXPECT_THAT(sizes_with(kernel, Status::wrong), ElementsAre("1, WPT=3"));
}

TEST_F(Verification, ABuildThatFailsAtOneSizeIsOneRow) {
    const std::string source =
        "#if SIZE > 32\n#error too big\n#endif\nkernel void k(global int* out) { out[get_global_id(0)] = 1; }";
    const KernelResults kernel = sweep_source(source, std::string(three_sizes) + "-D SIZE={local.x}");
    EXPECT_THAT(status_of(kernel, "64"), AllOf(HasSubstr("build-failed"), HasSubstr("k.cl:2: too big")));
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("16", "32"));
}

TEST_F(Verification, PaddingHappensOnlyWhereAllowed) {
    const std::string flags =
        "--kernel guarded --global 318x319 --local 32x8,driver --arg width=318 --arg height=319 --arg "
        "out=zeros(global.size) --pad ";
    const KernelResults padded = sweep(case_file("pitch_from_range"), flags + "always");
    EXPECT_EQ(status_of(padded, "32x8"), "ok");
    EXPECT_EQ(row_of(padded, "32x8").global, Extent::of({320, 320}));
    EXPECT_TRUE(row_of(padded, "driver's choice").groups);
    EXPECT_THAT(status_of(sweep(case_file("pitch_from_range"), flags + "never"), "32x8"),
                HasSubstr("invalid: 32 does not divide the global size 318"));
}

TEST_F(Verification, ImagesAreRestoredAndCompared) {
    const std::string source = R"(kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        if (get_local_size(0) != 6) write_imagef(out, at, read_imagef(in, sampler, at + 1));
    })";
    const KernelResults kernel =
        sweep_source(source,
                     "--global 48x48 --local 8x8,4x4,6x6 --arg in=image(48,48,rgba,unorm8) "
                     "--arg out=image(48,48,rgba,float) --arg sampler=sampler(nearest,clamp_to_edge)");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("8x8", "4x4"));
    EXPECT_THAT(sizes_with(kernel, Status::wrong), ElementsAre("6x6"));
}

TEST_F(Verification, BothRmsFormsMatchTheHost) {
    constexpr int rows = 300;
    constexpr int columns = 40;
    std::mt19937 random(rows);
    std::vector<float> counts(std::size_t{rows} * columns);
    std::vector<float> costs(columns);
    for (auto* const values : {&counts, &costs})
        for (float& value : *values) value = std::uniform_real_distribution(0.0F, 1.0F)(random);
    // With positive data, a task's response time is the sum of the demands up to its own.
    std::vector<double> totals(rows);
    for (int row = 0; row < rows; ++row)
        for (int task = 0; task < columns; ++task)
            totals[row] += double{costs[task]} * counts[row * columns + task] * (columns - task);

    const std::string matrix = "file(" + scratch.write("counts.bin", bytes_of(counts)) + ")";
    const Report report = sweep_report(
        project_file("kernels/rms.wgx.toml"),
        "--global 300 --local 4,64 --arg counts=" + matrix + " --arg rms_column.counts=transposed(" + matrix +
            ",300,40) --arg costs=file(" + scratch.write("costs.bin", bytes_of(costs)) + ") --expect totals=file(" +
            scratch.write("totals.bin", bytes_of(std::vector<float>(totals.begin(), totals.end()))) + ")");
    ASSERT_EQ(report.kernels.size(), 2);
    for (const KernelResults& kernel : report.kernels) {
        EXPECT_EQ(kernel.reference, "the expected data");
        EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("4", "64")) << status_of(kernel, "4");
    }
}

TEST_F(Verification, FoldsFollowAnOutputsTypeWhenAParameterChangesIt) {
    const std::string file = scratch.write("k.cl", R"(
        #if V == 1
        typedef float T;
        #else
        typedef float4 T;
        #endif
        kernel void k(global T* out) {
            if (get_local_id(0) == 0) vstore4((float4)(1, 2, 3, 4) * get_local_size(0), get_group_id(0), (global float*)out);
        })");
    const KernelResults kernel =
        sweep(file, "--global 4096 --local 16,32,64 --param V=1,4 --arg out=zeros(groups.x*4/V) --compare out=sum");
    EXPECT_EQ(std::ranges::count(kernel.results, Status::ok, &Result::status), 6);
}

}  // namespace
}  // namespace wgx::test
