#include "core/base/text.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

// Larger groups are made the faster, so that the winner is 256 and a device limited to 64 needs the fallback.
// Its names are keywords of the host languages.
constexpr const char* hosted_kernel = R"(
#include "step.h"
typedef struct { char flag; float scale; int2 shift; } Settings;
kernel void fill(global int* in, Settings class, float3 lambda, local int* queue, int width, int count) {
    local int fixed[TILE];
    const int lane = get_local_id(0);
    uint delay = lane;
    for (int i = 0; i < 200000 / TILE / TILE * 64; ++i) delay = (delay ^ (delay >> 7)) * 2654435761u + 1;
    fixed[lane] = queue[lane] = delay;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) < count)
        in[get_global_id(0)] = STEP * class.scale + class.shift.y + class.flag + lambda.z + (width != get_local_size(0)) +
                               (fixed[TILE - 1] != queue[width - 1]);
})";

constexpr const char* c_host = R"(
#define CL_TARGET_OPENCL_VERSION 120
#include <stdio.h>
#include "launcher.c"
int main(int argc, char** argv) {
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, NULL);
    cl_device_id device;
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, 4004, NULL, NULL);
    fill_launcher launcher = {.source = argv[argc - 1]};
    fill_arg_class settings = {.flag = 1, .scale = 2, .shift = {0, 30}};
    int last = 0;
    if (launch_fill(&launcher, queue, (size_t[]){1001}, out, settings, (cl_float3){{0, 0, 500}}, 1001)) return 1;
    clEnqueueReadBuffer(queue, out, CL_TRUE, 4000, 4, &last, 0, NULL, NULL);
    printf("%d\n", last);
})";

constexpr const char* cpp_host = R"(
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include "launcher.cpp"
#include <cstdio>
int main(int argc, char** argv) {
    const cl::Context context(CL_DEVICE_TYPE_CPU);
    const cl::CommandQueue queue(context);
    const cl::Buffer out(context, CL_MEM_READ_WRITE, 4004);
    int last = 0;
    fill_launcher launch(argv[argc - 1]);
    launch(queue, {1001}, out, {1, {}, 2, {0, 30}}, {{0, 0, 500}}, 1001).wait();
    queue.enqueueReadBuffer(out, CL_TRUE, 4000, 4, &last);
    std::printf("%d\n", last);
})";

constexpr const char* python_host = R"(
import sys
from launcher import *
queue = cl.CommandQueue(cl.Context(dev_type=cl.device_type.CPU))
values = np.zeros(1001, np.int32)
out = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 4004)
fill_launcher(sys.argv[1])(queue, (1001,), out, (1, 0, 2, (0, 30)), (0, 0, 500), 1001)
cl.enqueue_copy(queue, values, out)
print(values[-1])
)";

TEST(HostCode, CompilesAndRunsAndFallsBack) {
    const Scratch scratch;
    scratch.write("step.h", "#define STEP 7");
    const Outcome swept = run_wgx("sweep", scratch.write("k.cl", hosted_kernel),
                                  fmt::format("--device cpu --global 1024 --local 64,256 -D TILE={{local.x}} --arg "
                                              "count=1024 --arg width=local.x --arg in=zeros(1024) "
                                              "--arg class={{1,1,1}} --arg lambda=1 --arg queue=local(local.x) "
                                              "--host-c {0}.c --host-cpp {0}.cpp --host-python {0}.py",
                                              scratch.path("launcher")));
    ASSERT_EQ(swept.status, 0) << swept.errors;
    ASSERT_THAT(contents_of(scratch.path("launcher.c")), HasSubstr("Launches fill with local size 256"));
    for (const auto& [compiler, name, text] : {std::tuple("gcc", "host.c", c_host), {"g++", "host.cpp", cpp_host}}) {
        const Outcome built = run_program({compiler, "-Wall", "-Werror", "-Wno-ignored-attributes",
                                           scratch.write(name, text), "-lOpenCL", "-o", scratch.path(compiler)});
        ASSERT_EQ(built.status, 0) << built.errors;
    }
    const std::vector<std::vector<std::string>> hosts{
        {scratch.path("gcc")}, {scratch.path("g++")}, {"/usr/bin/python3", scratch.write("host.py", python_host)}};
    for (std::vector<std::string> command : hosts)
        for (command.emplace_back(hosted_kernel);
             const char* const limit : {"POCL_MAX_WORK_GROUP_SIZE=4096", "POCL_MAX_WORK_GROUP_SIZE=64"}) {
            std::vector<std::string> limited{"env", limit};
            limited.insert(limited.end(), command.begin(), command.end());
            const Outcome ran = run_program(limited);
            EXPECT_EQ(ran.output, "545\n") << command[0] << " " << limit << ": " << ran.errors;
        }
}

TEST(HostCode, KnowsWhichProblemSizesItCanTake) {
    const Scratch scratch;
    const std::string file = scratch.write(
        "k.cl", "kernel void k(global int* out, int n) { if (get_global_id(0) < n) out[get_global_id(0)] = N; }");
    EXPECT_THAT(run_wgx("sweep", file, "--device cpu --global 1024 --local 64 -D N={global.x} --host-c -").output,
                HasSubstr("if (problem[0] != 1024) return"));
    EXPECT_THAT(run_wgx("sweep", case_file("tree_sum"), "--device cpu --global 1024 --local 64 --host-c -").output,
                Not(HasSubstr("problem[0] !=")));
}

TEST(HostCode, DoesNotRoundUpWhereThatIsUnsafe) {
    const Scratch scratch;
    const std::string file = scratch.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = 1; }");
    EXPECT_THAT(run_wgx("sweep", file, "--device cpu --global 1024 --local 64 --host-c -").output,
                HasSubstr("range[axis] = problem[axis] /*"));
}

}  // namespace
}  // namespace wgx::test
