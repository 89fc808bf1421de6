#include <random>

#include "core/statistics/race.hpp"
#include "core/statistics/summary.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

/// Launches with known true times, log-normal noise and a rare long stall.
struct SyntheticRace {
    SyntheticRace(const std::vector<double>& true_ns, double noise, u64 seed) {
        std::mt19937_64 random(seed);
        const Sampler sample = [&](std::size_t index, int count) {
            std::vector<double> times(count);
            for (double& time : times)
                time = true_ns[index] * std::lognormal_distribution(0.0, noise)(random) *
                       (std::bernoulli_distribution(noise / 2)(random) ? 2 : 1);
            launches += count;
            return times;
        };
        for (std::size_t i = 0; i < true_ns.size(); ++i) entrants.push_back({sample(i, 1), static_cast<double>(i)});
        reason = run_race(entrants, {.seed = seed}, sample);
        result = standings(entrants, {});
    }

    std::vector<Entrant> entrants;
    int launches = 0;
    StopReason reason{};
    Standings result;
};

TEST(Summary, IntervalsCoverAtTheirStatedRate) {
    constexpr int trials = 4000;
    for (const int count : {6, 9, 17, 40, 200}) {
        std::mt19937_64 random(count);
        int covered = 0;
        for (int trial = 0; trial < trials; ++trial) {
            std::vector<double> samples(count);
            for (double& sample : samples) sample = std::lognormal_distribution(0.0, 1.0)(random);
            const Interval interval = median_interval(samples).value();
            covered += interval.low <= 1 && 1 <= interval.high ? 1 : 0;
        }
        EXPECT_GE(ratio(covered, trials), 0.94) << count;
        EXPECT_LE(ratio(covered, trials), 0.98) << count;
    }
    EXPECT_FALSE(median_interval({1, 2, 3, 4, 5}));
}

TEST(Race, FindsTheWinnerAmongManyCloseSizes) {
    std::vector<double> true_ns(37);
    for (int i = 0; i < 37; ++i) true_ns[i] = 1e5 * (1 + 0.008 * std::abs(i - 25));
    int close = 0;
    for (u64 seed = 0; seed < 200; ++seed)
        close += true_ns[SyntheticRace(true_ns, 0.02, seed).result.winner.value()] <= 1.02e5 ? 1 : 0;
    EXPECT_GE(close, 190);
}

TEST(Race, SpendsOneLaunchOnAHopelessSize) {
    const SyntheticRace race({50e6, 5e6, 9e6, 12e6, 80e6}, 0.002, 1);
    EXPECT_EQ(race.result.winner, 1);
    EXPECT_EQ(race.reason, StopReason::separated);
    EXPECT_EQ(race.entrants[0].samples.size(), 1);
    EXPECT_GE(race.entrants[1].samples.size(), 6);
    EXPECT_THAT(race.result.tied, ElementsAre(false, true, false, false, false));
}

TEST(Race, NamesTheSameWinnerAmongTies) {
    int preferred = 0;
    for (u64 seed = 0; seed < 100; ++seed) {
        const SyntheticRace race({1.002e6, 1e6, 1.001e6, 1e6, 1.003e6, 1.2e6}, 0.003, seed);
        preferred += race.result.winner == 0 ? 1 : 0;
        EXPECT_FALSE(race.result.tied[5]);
    }
    EXPECT_GE(preferred, 95);
}

TEST(Race, LuckDoesNotWinAndFailuresDropOut) {
    std::vector<Entrant> entrants{{{10e3}}, {{100e3}}, {{90e3}}};
    run_race(entrants, {}, [](std::size_t index, int count) {
        return std::vector<double>(index == 2 ? 0 : count, index == 0 ? 200e3 : 100e3);
    });
    EXPECT_EQ(standings(entrants, {}).winner, 1);
    EXPECT_TRUE(entrants[2].samples.empty());
}

}  // namespace
}  // namespace wgx::test
