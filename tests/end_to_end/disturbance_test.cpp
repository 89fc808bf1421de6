#include "core/base/clock.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "tests/support/saboteur.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

TEST(Disturbance, TwoHundredKillsAndFreezesChangeNoRow) {
    const Scratch scratch;
    const std::string source = scratch.write("k.cl", sabotaged_kernel);
    const std::string flags = "--global 3072 --local 1,16,48,64,128";
    const std::vector<std::string> rows{"1 ok", "16 ok", "48 wrong", "64 ok", "128 unsafe"};
    ASSERT_EQ(statuses_of(sweep_report(source, flags)), rows);

    Saboteur saboteur(1);
    // The blows are spread over the shortest sweep so far, so that most land however busy the machine is.
    double seconds = 1;
    for (int blows = 0; blows < 200;) {
        const Stopwatch sweeping;
        std::future<int> striking = saboteur.strike_within(seconds);
        const Report report = sweep_report(source, flags);
        seconds = std::min(seconds, sweeping.seconds());
        blows += striking.get();
        ASSERT_EQ(statuses_of(report), rows) << "after " << blows << " blows: " << report.verdict;
        ASSERT_TRUE(report.kernels.at(0).best);
        ASSERT_THAT(saboteur.survivors(), testing::IsEmpty());
    }
}

TEST(Disturbance, KillingTheFrontEndLeavesNoHelper) {
    const Saboteur saboteur(1);
    {
        Process sweep({wgx_path(), "sweep", case_file("hostile_sizes"), "--device", "cpu", "--kernel", "hangs_at_64",
                       "--global", "1024", "--local", "128,64", "--timeout", "600", "--arg", "flag=zeros(1)"},
                      false);
        for (const Deadline running(3); !running.has_passed();)
            ASSERT_TRUE(sweep.exchange(std::chrono::milliseconds(100)));
    }
    EXPECT_THAT(saboteur.survivors(), testing::IsEmpty());
}

}  // namespace
}  // namespace wgx::test
