#include <numeric>

#include "core/base/json.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/report/json_files.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

namespace fs = std::filesystem;

class Capture : public testing::Test {
protected:
    Outcome capture(const std::string& flags, const std::vector<std::string>& program) {
        std::vector<std::string> command{wgx_path(),          "capture", "--out",
                                         scratch.path("out"), "--json",  scratch.path("list.json")};
        std::ranges::copy(split_words(flags + " --"), std::back_inserter(command));
        command.insert(command.end(), program.begin(), program.end());
        return run_program(command);
    }

    std::string experiment(const std::string& kernel) const { return scratch.path("out/" + kernel + ".wgx.toml"); }

    std::string expecting(const std::string& buffer, const std::function<int(int)>& value) const {
        std::vector<int> values(2048);
        for (int i = 0; i < 2048; ++i) values[i] = value(i);
        return fmt::format("--local 32,64 --expect {}=file({})", buffer,
                           scratch.write("expected.bin", bytes_of(values)));
    }

    Scratch scratch;
};

TEST_F(Capture, LeavesTheProgramAsItWasAndListsItsKernels) {
    const Outcome plain = run_program({captured_host_path()});
    // The shell makes it a child process, twice over.
    const Outcome captured = capture("", {"sh", "-c", R"("$0" >/dev/null; "$0")", captured_host_path()});
    EXPECT_EQ(captured.output, plain.output);
    EXPECT_EQ(captured.status, 7);
    const CaptureReport report = Json::parse(contents_of(scratch.path("list.json")));
    ASSERT_EQ(report.kernels.size(), 3) << captured.errors;
    EXPECT_THAT(use_of(report.kernels[0]), HasSubstr("in 200 launches: 65536 in groups of 2"));
    for (const auto& entry : fs::recursive_directory_iterator(scratch.path("out")))
        EXPECT_EQ(entry.status().permissions() & (fs::perms::group_all | fs::perms::others_all), fs::perms::none)
            << entry.path();

    const ArgumentTexts arguments = load_experiment(experiment("block_sums")).arguments;
    EXPECT_THAT(arguments.at("terms"), HasSubstr("local(local."));
    EXPECT_THAT(arguments.at("partial"), HasSubstr("zeros(groups."));
    const Report swept = sweep_report(experiment("block_sums"), "--local 16,64,128");
    EXPECT_THAT(sizes_with(swept.kernels.at(0), Status::ok), ElementsAre("16", "64", "128", "2"));
    EXPECT_THAT(swept.verdict, HasSubstr("what your program uses"));
}

TEST_F(Capture, KeepsOffsetsSharedMemoryAndTheDataOfTheChosenLaunch) {
    capture("--kernel in_place --launch 3", {captured_host_path()});
    EXPECT_FALSE(fs::exists(experiment("block_sums")));
    EXPECT_THAT(sizes_with(sweep(experiment("in_place"), expecting("from", [](int i) { return i < 1024 ? i : i - 9; })),
                           Status::ok),
                ElementsAre("32", "64", "driver's choice"));
    capture("--kernel copy_tail,in_place", {captured_host_path()});
    EXPECT_TRUE(fs::exists(scratch.path("out/earlier-in_place-1/in_place.wgx.toml")));
    EXPECT_THAT(sizes_with(sweep(experiment("copy_tail"),
                                 expecting("whole", [](int i) { return i < 1024 ? i : 2 * i - 1024; })),
                           Status::ok),
                ElementsAre("32", "64"));
}

TEST_F(Capture, TakesImagesAndHeadersAndNamesWhatItCannot) {
    fs::create_directory(scratch.path("inc"));
    scratch.write("inc/gain.h", "#define GAIN 2");
    const std::string script = scratch.write("host.py", R"py(
import sys, shutil, numpy as np, pyopencl as cl
context = cl.Context(dev_type=cl.device_type.CPU)
queue = cl.CommandQueue(context)
program = cl.Program(context, """#include "gain.h"
kernel void read(read_only image2d_t in, sampler_t s, global float4* out, float2 by) {
    out[get_global_id(1) * 64 + get_global_id(0)] = by.y * GAIN * read_imagef(in, s, (int2)(get_global_id(0), get_global_id(1))); }
kernel void shared(global int* a) { a[0] = 1; }
kernel void binary(global int* a) { a[0] = 1; }""").build(["-I", sys.argv[1]])
out = cl.Buffer(context, cl.mem_flags.READ_WRITE, 64 * 32 * 16)
image = cl.image_from_array(context, np.full((32, 64, 4), 1.5, np.float32), 4)
sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)
program.read(queue, (64, 32), (8, 8), image, sampler, out, np.array([0, 0.1], np.float32))
svm = cl.SVM(cl.csvm_empty(context, 4, np.int32))  # It must outlive the queued launch.
program.shared(queue, (1,), None, svm)
cl.Program(context, context.devices, program.binaries).build().binary(queue, (1,), None, out)
queue.finish()
shutil.rmtree(sys.argv[1]))py");
    const Outcome outcome = capture("", {"/usr/bin/python3", script, scratch.path("inc")});
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("shared virtual memory"), HasSubstr("made from a binary")));
    EXPECT_THAT(sizes_with(sweep(experiment("read"), "--local 16x4 --expect out=fill(2048,0.3)"), Status::ok),
                ElementsAre("16x4", "8x8"));

    EXPECT_THAT(capture("--max-mib 0", {captured_host_path()}).errors, HasSubstr("would pass the cap"));
    EXPECT_THAT(capture("", {"true"}).errors, HasSubstr("its OpenCL loader has no layers"));
    EXPECT_EQ(capture("", {"sh", "-c", "kill -9 $$"}).status, 137);
}

}  // namespace
}  // namespace wgx::test
