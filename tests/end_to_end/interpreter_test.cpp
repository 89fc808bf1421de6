#include "core/experiment/experiment_file.hpp"
#include "core/protocol/helper_process.hpp"
#include "core/sweep/setup.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

/// Interprets a kernel, in both of its forms, and has the CPU's driver check its own outputs against that.
void expect_driver_agrees(const Experiment& experiment) {
    BlobStore blobs;
    HelperProcess worker("worker");
    HelperProcess analyzer("analyzer");
    worker.begin_job(blobs, {});
    analyzer.begin_job(blobs, {});
    Bench bench(worker, analyzer, blobs, worker.ask(OpenDevice{"cpu"}));
    const OpenedExperiment opened = open_experiment(experiment, bench);
    for (const Signature& kernel : opened.chosen_kernels()) {
        const KernelSetup setup = set_up_kernel(opened, kernel, bench);
        const Launch launch = setup.launch(setup.nominal, bench);
        for (const bool optimised : {false, true}) {
            Check check{.launch = launch, .keep_as_reference = true};
            for (const auto& [name, bytes] : analyzer.ask(Execute{launch, optimised}).outputs) {
                Contents expected = std::ranges::find(launch.arguments, name, &BoundArgument::name)->contents;
                expected.data = blobs.add(bytes);
                check.rules.push_back({name, {Comparison::elements}, expected});
            }
            const Checked checked = worker.ask(check, 60);
            EXPECT_FALSE(checked.changed_nothing) << kernel.name;
            for (const Difference& difference : checked.differences)
                ADD_FAILURE() << kernel.name << (optimised ? ", optimised: " : ": ") << difference.text;
        }
    }
}

void expect_builtins_agree(const std::vector<std::string>& kernels, const std::string& input) {
    expect_driver_agrees({.source = project_file("tests/data/builtins.cl"),
                          .kernels = kernels,
                          .global = "64",
                          .local = {"16"},
                          .arguments = {{"in", input}, {"out", "zeros(4096)"}}});
}

TEST(Interpreter, AgreesOnMathsAndVectors) {
    expect_builtins_agree({"floats", "doubles", "more_operands", "vectors"}, "random(192, -4, 4)");
}

TEST(Interpreter, AgreesOnIntegersAndControlFlow) {
    expect_builtins_agree({"chars", "ints", "longs", "control", "sharing"}, "random(192, -100, 100)");
    expect_builtins_agree({"ushorts", "uints", "ulongs"}, "random(192)");
}

TEST(Interpreter, AgreesOnImages) {
    expect_builtins_agree({"images"}, "image(8, 5, rgba, unorm8)");
    const Scratch scratch;
    const std::string source =
        "kernel void k(read_only image2d_t in, write_only image2d_t out) { int2 at = (int2)(get_global_id(0), "
        "get_global_id(1));"
        "write_imageui(out, at, read_imageui(in, at) * 3); }";
    expect_driver_agrees({.source = scratch.write("k.cl", source),
                          .global = "16x16",
                          .arguments = {{"in", "image(16,16,rgba,uint8)"}, {"out", "image(16,16,rgba,uint8)"}}});
}

TEST(Interpreter, AgreesOnTheBundledKernels) {
    Experiment rms = load_experiment(project_file("kernels/rms.wgx.toml"));
    rms.global = "256";
    expect_driver_agrees(rms);
}

/// PoCL 3.1 has none of these, so the kernel checks them against their definitions.
TEST(Interpreter, ComputesGroupFunctions) {
    const Scratch scratch;
    const std::string source = R"(#pragma OPENCL EXTENSION cl_khr_subgroups : enable
        kernel void k(global int* out, global atomic_int* count) {
            int l = get_local_id(0), s = l % 32;
            out[l] = work_group_reduce_add(l) == 2016 && work_group_scan_exclusive_add(1) == l && work_group_broadcast(l * 2, 5) == 10 &&
                     work_group_scan_inclusive_max((float)-l) == 0 && work_group_any(l == 9) && !work_group_all(l < 63) &&
                     get_sub_group_local_id() == s && sub_group_reduce_min(l) == l - s && sub_group_scan_inclusive_add(1) == s + 1 &&
                     sub_group_shuffle_xor(l, 1) == (l ^ 1) && get_num_sub_groups() == 2 && atomic_fetch_add(count, 2) == 2 * l;
        })";
    BlobStore blobs;
    HelperProcess analyzer("analyzer");
    analyzer.begin_job(blobs, {});
    Bench bench(analyzer, analyzer, blobs, {});
    const OpenedExperiment opened = open_experiment({.source = scratch.write("k.cl", source),
                                                     .global = "64",
                                                     .local = {"64"},
                                                     .arguments = {{"out", "zeros(64)"}, {"count", "zeros(1)"}},
                                                     .options = "-cl-std=CL2.0"},
                                                    bench);
    const KernelSetup setup = set_up_kernel(opened, opened.kernels.at(0), bench);
    EXPECT_EQ(analyzer.ask(Execute{setup.launch(setup.nominal, bench)}).outputs.at("out"),
              bytes_of(std::vector(64, 1)));
}

}  // namespace
}  // namespace wgx::test
