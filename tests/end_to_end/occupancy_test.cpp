#include "core/base/json.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

TEST(OccupancyCommand, NeedsNoDevice) {
    const Scratch scratch;
    const Outcome outcome =
        run_program({"env", "OCL_ICD_VENDORS=/nonexistent", wgx_path(), "occupancy", "--arch", "sm_90", "--registers",
                     "69", "--local-memory", "14004", "--local", "16x16", "--json", "-", "--svg", scratch.path("o.svg"),
                     "--csv", scratch.path("o.csv")});
    const Json json = Json::parse(outcome.output);
    EXPECT_EQ(json.at("format"), 1);
    EXPECT_EQ(json.at("groups_per_unit"), 3);
    EXPECT_EQ(json.at("occupancy"), 0.375);
    EXPECT_EQ(json.at("limiters"), Json::array({"registers"}));
    EXPECT_THAT(contents_of(scratch.path("o.svg")),
                AllOf(HasSubstr("Free 5 registers"), HasSubstr("Registers a work-item")));
    EXPECT_THAT(contents_of(scratch.path("o.csv")), HasSubstr("\n256,,sm_90,model,,0.375,registers,3,"));
    EXPECT_THAT(run_wgx("occupancy", "", "--arch sm_9 --local 64").errors, HasSubstr("sm_90"));
}

TEST(OccupancyCommand, PlansAKernelsLocalMemoryForAnotherDevice) {
    const Scratch scratch;
    const std::string source = scratch.write("k.cl", R"(typedef struct { float v[25]; } Item;
        kernel void k(global float* a, local float* extra) { local Item items[FIXED_SIZE]; int l = get_local_id(0);
            items[l].v[3] = extra[l] = a[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE); a[get_global_id(0)] = items[l].v[3] + extra[l]; })");
    const Outcome outcome = run_wgx("occupancy", source,
                                    "--device cpu --arch sm_90 --global 1024 --local 64,128 -D FIXED_SIZE={local.x} "
                                    "--arg a=random(1024) --arg extra=local(local.x)");
    EXPECT_THAT(outcome.output, AllOf(HasSubstr("Registers are unknown"), HasSubstr("at most"),
                                      HasSubstr("The largest group that fits has 472 work-items")));
}

TEST(OccupancyCommand, MeasuresOneGroupACoreOnACpu) {
    const KernelResults kernel = sweep(case_file("fixed_tile"),
                                       "--residency --global 192x192 --local 16x16 --arg in=random(global.size) --arg "
                                       "out=zeros(global.size) --arg width=192");
    const Result row = row_of(kernel, "16x16");
    EXPECT_GT(row.residency.value().groups_per_unit, 0);
    EXPECT_LE(row.residency.value().groups_per_unit, 1);
    EXPECT_EQ(row.local_memory.value().static_bytes, 16 * 17 * 4);
    EXPECT_FALSE(row.occupancy.value().occupancy);
}

}  // namespace
}  // namespace wgx::test
