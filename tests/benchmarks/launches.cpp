// Prints what one launch costs the host. Run it plainly and under `wgx capture`, and the difference is the layer's.
#include "core/opencl/api.hpp"
#include "tests/benchmarks/measure.hpp"

int main() {
    constexpr int launches = 2000;
    const cl::Context context(CL_DEVICE_TYPE_ALL);
    const cl::CommandQueue queue(context);
    cl::Kernel kernel(cl::Program(context, "kernel void k(global int* a, int b) { a[0] = b; }", true), "k");
    const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 4);
    const double time_ns = wgx::test::median_time_ns(31, [&](int /*repeat*/) {
        for (int i = 0; i < launches; ++i) {
            kernel.setArg(0, buffer);
            kernel.setArg(1, i);
            queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1);
        }
        queue.finish();
    });
    wgx::test::show(fmt::format("Setting two arguments and launching, {}",
                                std::getenv("OPENCL_LAYERS") != nullptr ? "under capture" : "plainly"),
                    wgx::format_duration(time_ns / launches));
}
