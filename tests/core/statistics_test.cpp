#include <random>

#include "core/statistics/clock_check.hpp"
#include "core/statistics/race.hpp"
#include "core/statistics/summary.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

/// Launches with known true times, log-normal noise and a rare long stall. Earlier entrants are preferred.
struct SyntheticRace {
    /// Scales a launch's time, given the time spent before it.
    using Drift = std::function<double(double)>;

    SyntheticRace(const std::vector<double>& true_ns, double noise, RaceSettings settings, const Drift& drift = {}) {
        std::mt19937_64 random(settings.seed);
        const auto launch = [&](std::size_t index) {
            const double time = true_ns[index] * std::lognormal_distribution(0.0, noise)(random) *
                                (std::bernoulli_distribution(noise / 2)(random) ? 1.4 : 1) *
                                (drift ? drift(spent_ns) : 1);
            spent_ns += time;
            return time;
        };
        for (std::size_t i = 0; i < true_ns.size(); ++i) entrants.push_back({launch(i), static_cast<double>(i)});
        outcome = run_race(entrants, settings, [&](const std::vector<Turn>& turns) {
            Round round{.elapsed_ns = -spent_ns};
            for (const Turn& turn : turns)
                for (double& time : round.samples.emplace_back(turn.count)) time = launch(turn.entrant);
            round.elapsed_ns += spent_ns;
            return round;
        });
        result = standings(entrants, settings.conditions);
    }

    std::vector<Entrant> entrants;
    double spent_ns = 0;
    RaceOutcome outcome;
    Standings result;
};

/// How many of 200 seeded races meet `test`.
int races_where(const std::vector<double>& true_ns, double noise, const std::function<bool(const SyntheticRace&)>& test,
                Conditions conditions = {}, const SyntheticRace::Drift& drift = {}) {
    int count = 0;
    for (u64 seed = 0; seed < 200; ++seed)
        count += test(SyntheticRace(true_ns, noise, {conditions, seed}, drift)) ? 1 : 0;
    return count;
}

std::vector<double> valley(double best_ns, double slope) {
    std::vector<double> true_ns(37);
    for (int i = 0; i < 37; ++i) true_ns[i] = best_ns * (1 + slope * std::abs(i - 25));
    return true_ns;
}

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

TEST(Summary, ATrimmedMeanIgnoresAStall) {
    EXPECT_EQ(trimmed_mean({4, 90, 2}, 0.2, 0.2), 3);
    EXPECT_EQ(trimmed_mean({90, 4, 1, 5, 70, 6, 0, 7, 8, 9}, 0.2, 0.2), 6.5);
    EXPECT_EQ(trimmed_mean({4, 90, 2, 70, 3}, 0, 0.5), 3);
}

TEST(Race, TheWinnersIntervalCoversDespiteSelectionAndStopping) {
    for (const double slope : {0.0, 0.003, 0.05}) {
        const std::vector<double> true_ns = valley(1e5, slope);
        const auto covers = [&](const SyntheticRace& race) {
            const std::size_t winner = race.result.winner.value();
            const Interval interval = median_interval(race.entrants[winner].samples).value();
            return interval.low <= true_ns[winner] && true_ns[winner] <= interval.high;
        };
        EXPECT_GE(races_where(true_ns, 0.02, covers), 186) << slope;
    }
}

TEST(Race, FindsTheWinnerAmongManyCloseSizes) {
    const std::vector<double> quick = valley(2e4, 0.008);
    EXPECT_GE(races_where(quick, 0.02, [&](const auto& race) { return quick[*race.result.winner] <= 1.02 * 2e4; }),
              195);
    const std::vector<double> slow = valley(2e6, 0.02);
    EXPECT_GE(races_where(slow, 0.08, [&](const auto& race) { return slow[*race.result.winner] <= 1.05 * 2e6; },
                          {.shares_cores = true}),
              160);
}

TEST(Race, FindsTheOneFastSizeInAFlatFieldEvenIfItsFirstLaunchStalled) {
    std::vector<double> true_ns(66, 20e6);
    true_ns[40] = 18e6;
    const auto is_found = [](const SyntheticRace& race) { return race.result.winner == 40; };
    EXPECT_GE(races_where(true_ns, 0.03, is_found, {.shares_cores = true}), 190);
    const auto stall = [](double spent_ns) { return spent_ns == 40 * 20e6 ? 2 : 1; };
    EXPECT_TRUE(is_found(SyntheticRace(true_ns, 0, {{.shares_cores = true}}, stall)));
}

/// Each launch after the first takes its entrant's true time exactly.
std::vector<Entrant> steady_race(std::vector<Entrant> entrants, const std::vector<double>& true_ns,
                                 const Conditions& conditions) {
    run_race(entrants, {conditions}, [&](const std::vector<Turn>& turns) {
        Round round;
        for (const Turn& turn : turns) {
            round.samples.push_back({true_ns[turn.entrant]});
            round.elapsed_ns += true_ns[turn.entrant];
        }
        return round;
    });
    return entrants;
}

/// Eight sizes of 2 ms, and a ninth whose first launch showed `first_ns`, for `running_ns` of which it had the cores.
std::vector<Entrant> race_with_a_ninth(double true_ns, double first_ns, std::optional<double> running_ns,
                                       const Conditions& conditions = {.shares_cores = true}) {
    std::vector<Entrant> entrants(8, {.first_ns = 2e6, .first_running_ns = 2e6});
    entrants.push_back({.first_ns = first_ns, .first_running_ns = running_ns});
    std::vector<double> times(8, 2e6);
    times.push_back(true_ns);
    return steady_race(entrants, times, conditions);
}

TEST(Race, FindsASizeThatWaitedForACoreHoweverLong) {
    for (const double first_ns : {4e6, 40e6, 400e6})
        EXPECT_EQ(standings(race_with_a_ninth(1.8e6, first_ns, 1.9e6), {.shares_cores = true}).winner, 8) << first_ns;
}

TEST(Race, FindsASizeThatWaitedForACoreAmongMoreThanItCanLaunchAgain) {
    std::vector<Entrant> entrants(60, {.first_ns = 200e6, .first_running_ns = 200e6});
    entrants.push_back({.first_ns = 500e6, .preference = 1, .first_running_ns = 150e6});
    std::vector<double> true_ns(60, 200e6);
    true_ns.push_back(150e6);
    EXPECT_EQ(standings(steady_race(entrants, true_ns, {.shares_cores = true}), {.shares_cores = true}).winner, 60);
}

TEST(Race, OneLongWaitDoesNotCostTheOthersTheirSecondLaunch) {
    std::vector<Entrant> entrants(20, {.first_ns = 2e6, .first_running_ns = 2e6});
    entrants.push_back({.first_ns = 5e9, .preference = 1, .first_running_ns = 1.9e6});
    entrants.push_back({.first_ns = 3e6, .preference = 1, .first_running_ns = 3e6});
    std::vector<double> true_ns(21, 2e6);
    true_ns.push_back(1.7e6);
    EXPECT_EQ(standings(steady_race(entrants, true_ns, {.shares_cores = true}), {.shares_cores = true}).winner, 21);
}

TEST(Race, FindsASizeThatWaitedForADisplaysFrame) {
    const Conditions conditions{.draws_frames = true};
    for (const double first_ns : {2.8e6, 18e6})
        EXPECT_EQ(standings(race_with_a_ninth(1.8e6, first_ns, std::nullopt, conditions), conditions).winner, 8);
}

TEST(Race, FindsASizeThatANeighbourSlowed) {
    EXPECT_EQ(standings(race_with_a_ninth(1.8e6, 3.3e6, 3.3e6), {.shares_cores = true}).winner, 8);
}

TEST(Race, BelievesASlowLaunchOnlyIfItIsKnownToHaveHadTheCores) {
    EXPECT_THAT(race_with_a_ninth(4e6, 4e6, 4e6)[8].samples, testing::IsEmpty());
    EXPECT_EQ(standings(race_with_a_ninth(1.8e6, 4e6, std::nullopt), {.shares_cores = true}).winner, 8);
}

TEST(Race, LooksAgainAtAShortLaunchThatCameLate) {
    const std::vector<double> true_ns{31e3, 31e3, 31e3, 31e3, 30e3};
    for (const double factor : {1.07, 1.4}) {
        const auto late = [&](double spent_ns) { return spent_ns == 4 * 31e3 ? factor : 1; };
        EXPECT_EQ(SyntheticRace(true_ns, 0, {}, late).result.winner, 4) << factor;
    }
}

TEST(Race, ALeaderThatMetColdCachesStillReachesTheFinal) {
    const std::vector<double> true_ns{31.5e3, 32.6e3, 36e3};
    std::vector<Entrant> entrants{{41e3}, {42e3}, {48e3}};
    int cold_launches = 2;
    run_race(entrants, {}, [&](const std::vector<Turn>& turns) {
        Round round{.elapsed_ns = 1e6};
        for (const Turn& turn : turns)
            for (double& time : round.samples.emplace_back(turn.count))
                time = turn.entrant == 0 && cold_launches-- > 0 ? 41e3 : true_ns[turn.entrant];
        return round;
    });
    EXPECT_EQ(standings(entrants, {}).winner, 0);
}

TEST(Race, SpendsOneLaunchOnAHopelessSize) {
    const SyntheticRace race({50e6, 5e6, 9e6, 12e6, 80e6}, 0.002, {});
    EXPECT_EQ(race.result.winner, 1);
    EXPECT_EQ(race.outcome.reason, StopReason::separated);
    EXPECT_TRUE(race.entrants[0].samples.empty());
    EXPECT_GE(race.entrants[1].samples.size(), 6);
    EXPECT_THAT(race.result.tied, ElementsAre(false, true, false, false, false));
}

TEST(Race, NamesTheSameWinnerAmongTiesAndShowsThem) {
    const std::vector<double> true_ns{1.004e6, 1e6, 1.001e6, 1e6, 1.003e6, 1.06e6};
    const auto is_right = [](const SyntheticRace& race) {
        return race.result.winner == 0 && race.result.tied == std::vector{true, true, true, true, true, false};
    };
    EXPECT_GE(races_where(true_ns, 0.003, is_right), 196);
    EXPECT_EQ(SyntheticRace(true_ns, 0.0005, {}).outcome.reason, StopReason::precise);
    EXPECT_EQ(SyntheticRace(true_ns, 0.3, {}).outcome.reason, StopReason::budget);
}

TEST(Race, AUsualSizeIsNotChosenWhenItIsReallySlower) {
    EXPECT_GE(races_where({2.06e4, 2e4, 2.2e4}, 0.02, [](const auto& race) { return race.result.winner == 1; }), 198);
}

TEST(Race, LuckDoesNotWinAndFailuresDropOut) {
    std::vector<Entrant> entrants{{60e3}, {100e3}, {90e3}};
    run_race(entrants, {}, [](const std::vector<Turn>& turns) {
        Round round{.elapsed_ns = 1e6};
        for (const Turn& turn : turns)
            round.samples.emplace_back(turn.entrant == 2 ? 0 : turn.count, turn.entrant == 0 ? 200e3 : 100e3);
        return round;
    });
    EXPECT_EQ(standings(entrants, {}).winner, 1);
    EXPECT_FALSE(entrants[2].first_ns);
}

TEST(Race, ACpuTimesWhatTheVerdictComparesBesideTheWinner) {
    std::vector<Entrant> entrants{{1e6}, {.first_ns = 1.3e6, .is_baseline = true, .is_compared = true}};
    int rounds = 0;
    run_race(entrants, {{.shares_cores = true}}, [&](const std::vector<Turn>& turns) {
        Round round{.elapsed_ns = 1e6};
        const double pace = ++rounds > 2 ? 0.95 : 1;
        for (const Turn& turn : turns) round.samples.push_back({pace * (turn.entrant == 0 ? 1e6 : 1.3e6)});
        return round;
    });
    EXPECT_NEAR(median(entrants[1].samples) / median(entrants[0].samples), 1.3, 0.001);
}

TEST(Race, DoesNotStopWhileTheDriversChoiceMayBeFaster) {
    int found = 0;
    for (u64 seed = 0; seed < 200; ++seed) {
        std::mt19937_64 random(seed);
        std::vector<Entrant> entrants{{100e3}, {.first_ns = 85e3, .is_baseline = true, .is_compared = true}};
        const Conditions cpu{.shares_cores = true};
        run_race(entrants, {cpu, seed}, [&](const std::vector<Turn>& turns) {
            Round round{.elapsed_ns = 200e3};
            for (const Turn& turn : turns)
                for (double& time : round.samples.emplace_back(turn.count))
                    time = (turn.entrant == 0 ? 100e3 : 85e3) * std::lognormal_distribution(0.0, 0.15)(random);
            return round;
        });
        found += standings(entrants, cpu).winner == 1 ? 1 : 0;
    }
    EXPECT_GE(found, 195);
}

TEST(Race, AWinnerIsNotCalledClearIfAnySizeTies) {
    const SyntheticRace race({1e6, 1.015e6}, 0, {});
    EXPECT_THAT(race.result.tied, ElementsAre(true, true));
    EXPECT_EQ(race.outcome.reason, StopReason::precise);
}

TEST(Race, SizesTimedWhileTheClocksRoseAreTimedAgain) {
    std::vector<double> true_ns(30, 1.2e6);
    true_ns[3] = 1e6;
    const auto warming = [](double spent_ns) { return spent_ns < 15e6 ? 2 : 1; };
    EXPECT_EQ(races_where(
                  true_ns, 0.002, [](const auto& race) { return race.result.winner == 3; }, {}, warming),
              200);
}

TEST(Race, ASlowSpellDoesNotChooseTheWinner) {
    const std::vector<double> true_ns = valley(1e6, 0.03);
    const auto is_near = [&](const SyntheticRace& race) { return true_ns[*race.result.winner] < 1.07e6; };
    for (const double start_ns : {30e6, 60e6, 90e6, 120e6, 150e6, 180e6}) {
        const auto spell = [&](double spent_ns) { return spent_ns > start_ns && spent_ns < start_ns + 1e8 ? 1.6 : 1; };
        EXPECT_GE(races_where(true_ns, 0.05, is_near, {.shares_cores = true}, spell), 180) << start_ns;
    }
}

/// A CPU's race in which the first round uses up the scouts' time. `pace` scales a launch, given its entrant and round.
std::pair<std::vector<Entrant>, RaceOutcome> race_after_one_scouting(
    const std::vector<double>& true_ns, const std::function<double(std::size_t, int)>& pace) {
    std::vector<Entrant> entrants;
    for (std::size_t i = 0; i < true_ns.size(); ++i) entrants.push_back({true_ns[i] * pace(i, 0)});
    int rounds = 0;
    const RaceOutcome outcome = run_race(entrants, {{.shares_cores = true}}, [&](const std::vector<Turn>& turns) {
        Round round{.elapsed_ns = ++rounds == 1 ? 30e6 : 5e6};
        for (const Turn& turn : turns) round.samples.push_back({true_ns[turn.entrant] * pace(turn.entrant, rounds)});
        return round;
    });
    return {entrants, outcome};
}

TEST(Race, ACloseSizeIsNotDroppedBeforeTheNoiseIsKnown) {
    const auto unlucky = [](std::size_t entrant, int round) { return entrant == 1 && round < 2 ? 1.15 : 1; };
    const auto [entrants, outcome] = race_after_one_scouting({2e6, 1.9e6, 9e6}, unlucky);
    EXPECT_EQ(standings(entrants, {.shares_cores = true}).winner, 1);
}

TEST(Race, SizesThatLookFasterThanTheWinnerAreTimedBesideIt) {
    const auto spell = [](std::size_t /*entrant*/, int round) { return round > 1 ? 1.8 : 1; };
    const auto [entrants, outcome] = race_after_one_scouting({2e6, 2.8e6, 3e6}, spell);
    EXPECT_EQ(standings(entrants, {.shares_cores = true}).winner, 0);
    EXPECT_NEAR(median(entrants[1].samples) / median(entrants[0].samples), 1.4, 0.001);
    EXPECT_NEAR(median(entrants[2].samples) / median(entrants[0].samples), 1.5, 0.001);
    EXPECT_EQ(outcome.reason, StopReason::separated);
}

TEST(Race, IsNotCalledDecidedWhileASizeLooksFasterThanTheWinner) {
    const auto spell = [](std::size_t /*entrant*/, int round) { return round > 2 ? 1.8 : 1; };
    const auto [entrants, outcome] = race_after_one_scouting({2e6, 2.8e6, 2.9e6, 3e6, 3.1e6, 3.1e6, 3.1e6}, spell);
    EXPECT_EQ(standings(entrants, {.shares_cores = true}).winner, 0);
    EXPECT_EQ(outcome.reason, StopReason::budget);
}

TEST(Race, ACpuIsRankedByItsUndisturbedLaunches) {
    const std::vector<Entrant> entrants{
        {.first_ns = 1e6, .samples = {7e5, 7e5, 7e5, 8e5, 8e5, 8e5, 8e5}, .is_finalist = true},
        {.first_ns = 1e6, .samples = {6e5, 6e5, 6e5, 9e5, 12e5, 12e5, 12e5}, .is_finalist = true}};
    const Standings result = standings(entrants, {.shares_cores = true});
    EXPECT_EQ(result.winner, 1);
    // A size that is shown with a lower median than the winner's must be shown as tied.
    EXPECT_THAT(result.tied, ElementsAre(true, true));
    EXPECT_EQ(standings(entrants, {}).winner, 0);
}

TEST(Race, NoiseDoesNotExcuseAUsualSizeThatIsSlower) {
    std::vector<Entrant> entrants{{1e4, 0}, {1e4, 1}};
    for (const double factor : {0.9, 0.95, 1.0, 1.0, 1.05, 1.1}) {
        entrants[0].samples.push_back(1.018e4 * factor);
        entrants[1].samples.push_back(1e4 * factor);
    }
    const Standings result = standings(entrants, {});
    EXPECT_EQ(result.winner, 1);
    EXPECT_THAT(result.tied, ElementsAre(true, true));
}

TEST(Race, ReportsDriftOnlyWhenThereIsSome) {
    const std::vector<double> true_ns{1e6, 1.005e6, 1.3e6, 1.5e6};
    const auto throttling = [](double spent_ns) { return spent_ns < 14.5e6 ? 1 : 1.3; };
    const SyntheticRace race(true_ns, 0.002, {}, throttling);
    EXPECT_NEAR(race.outcome.drift.value(), 0.3, 0.02);
    EXPECT_THAT(race.result.tied, ElementsAre(true, true, false, false));
    EXPECT_LE(races_where(valley(1e6, 0.005), 0.05, [](const auto& each) { return each.outcome.drift.has_value(); }),
              2);
}

TEST(Race, KeepsToItsLimitOrIsThorough) {
    const std::vector<double> true_ns(50, 10e6);
    EXPECT_LT(SyntheticRace(true_ns, 0.1, {.limit_ns = 100e6}).spent_ns, 50 * 10e6 + 200e6);
    for (const Entrant& entrant : SyntheticRace({1e6, 2e6, 90e6}, 0.01, {.thorough = true}).entrants)
        EXPECT_TRUE(median_interval(entrant.samples));
}

TEST(Race, StaysThoroughAfterDrift) {
    const SyntheticRace race({1e6, 2e6, 9e6}, 0.002, {.thorough = true},
                             [](double spent_ns) { return spent_ns < 105e6 ? 1 : 1.3; });
    EXPECT_TRUE(race.outcome.drift);
    for (const Entrant& entrant : race.entrants) EXPECT_TRUE(median_interval(entrant.samples));
}

TEST(ClockCheck, TellsAWrongTimerFromASlowHost) {
    const auto verdict = [](const std::vector<ClockReading>& readings) {
        ClockCheck check;
        std::optional<std::string> fault;
        for (const ClockReading& reading : readings) fault = fault ? fault : check.add(reading);
        return fault.value_or("trusted");
    };
    EXPECT_EQ(verdict({{5e3, 2e4, 5e6}, {5e3, 2e4, 9e6}, {5e3, 2e4, 3e6}, {5e3, 2e4, 1e5}}), "trusted");
    EXPECT_EQ(verdict({{4e6, 4.1e6, 4.2e6}, {1e6, 1e6, 5e6}, {1e6, 1e6, 5e6}, {1e6, 1e6, 5e6}}), "trusted");
    EXPECT_THAT(verdict({{1e5, 1e5, 4.2e6}, {2e5, 2e5, 8.5e6}, {1e5, 1e5, 4.3e6}}), HasSubstr("42 times slower"));
    EXPECT_THAT(verdict({{40e6, 40e6, 1e6}}), HasSubstr("40 times as fast"));
    EXPECT_THAT(verdict({{.is_impossible = true}}), HasSubstr("impossible"));
}

}  // namespace
}  // namespace wgx::test
