#include "tests/end_to_end/faulty_drivers.hpp"

namespace wgx::test {
namespace {

TEST(Buffers, ComparingOnTheDeviceMissesNothing) {
    const Scratch scratch;
    // The faults are in work-items that screening does not sample.
    const std::string file = scratch.write("k.cl", R"(
        kernel void k(global float* out) {
            const int i = get_global_id(0), size = get_local_size(0);
            out[i] = 1 + (size == 96 && i == 70001) + (size == 128) * 1e-6f;
            if (size == 48 && i == 70001) out[get_global_size(0)] = 0;
            if (size == 24 && i == 70001) out[-1] = 0;
        })");
    const KernelResults kernel =
        sweep_as_gpu(file, "--global 196608 --local 64,32,128,96,48,24 --arg out=zeros(196608)");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("64", "32", "128"));
    EXPECT_THAT(status_of(kernel, "96"), HasSubstr("out[70001] is 2, not 1"));
    EXPECT_THAT(status_of(kernel, "48"), HasSubstr("writes 4 bytes past the end of out"));
    EXPECT_THAT(status_of(kernel, "24"), HasSubstr("writes 4 bytes before the start of out"));
}

TEST(Buffers, TheDeviceDrawsTheSameDataAsTheHost) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", "kernel void k(global float* a) { a[get_global_id(0)] *= 2; }");
    const std::string flags = "--global 1024 --local 64 --seed 5 --arg a=random(5000001)";
    EXPECT_EQ(sweep_as_gpu(file, flags).outputs.at("a").hash, sweep(file, flags).outputs.at("a").hash);
}

TEST(Buffers, ChecksBuffersTooLargeToCopyInMemory) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", R"(
        kernel void k(global int* a) { a[get_global_id(0)] += 1 + (get_local_size(0) == 96 && get_global_id(0) == 9000001); })");
    const KernelResults kernel = sweep(file, "--global 9437184 --local 128,256,96 --arg a=ramp(global.x,1)");
    EXPECT_THAT(sizes_with(kernel, Status::ok), ElementsAre("128", "256"));
    EXPECT_THAT(status_of(kernel, "96"), HasSubstr("a[9000001] is 9000003, not 9000002 (1 of 9437184 differ)"));
}

TEST(Buffers, AreFilledBeyondTheReachOfTheDriversFill) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", R"(
        kernel void k(global const int* in, global int* out, long n) {
            out[get_global_id(0)] = in[n - 1 - 1024 * get_global_id(0)];
        })");
    // With the second variable, new memory does not hold zeros.
    const Report report = sweep_with_variables(
        {std::string("LD_PRELOAD=") + WGX_PRETEND_GPU, "MALLOC_PERTURB_=1"}, file,
        "--global 16384 --local 64 --arg n=537000000 --arg in=zeros(537000000) --arg out=zeros(16384) "
        "--expect out=zeros(16384)");
    EXPECT_EQ(row_of(report.kernels.at(0), "64").status, Status::ok);
}

TEST(Buffers, RestoringACpusDoesNotCountAgainstALaunchsTimeLimit) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = 1; }");
    const Report report =
        sweep_with_fault("slow_copy", file, "--device cpu --global 1024 --local 64 --arg out=zeros(1024) --timeout 1");
    EXPECT_EQ(row_of(report.kernels.at(0), "64").status, Status::ok);
}

}  // namespace
}  // namespace wgx::test
