// Seeded tests of what must hold for any input.
#include "core/base/json.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/report/json_files.hpp"
#include "core/sweep/plan.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/readers.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

std::string awkward_text(Dice& dice) {
    std::string text;
    for (i64 pieces = dice.between(0, 5); pieces > 0; --pieces)
        text += dice.pick<std::string>({"a",  "é",    "×",    "😀", " ", "\"", "'", "\\", "\n", "\r",
                                        "\t", "\x01", "\x7f", "#",  "=", ".",  "[", "{",  "%1", "1"});
    return text;
}

template <class T>
constexpr bool is_optional = requires(T value) { value.has_value(); };

/// Gives every member that is saved or sent a value of its own.
template <class T>
void fill_randomly(T& value, Dice& dice, int depth = 0) {
    const auto fill_each = [&](auto&... parts) { (fill_randomly(parts, dice, depth + 1), ...); };
    if constexpr (std::is_same_v<T, std::string>) {
        value = awkward_text(dice);
    } else if constexpr (std::is_same_v<T, Extent>) {
        value = Extent::of(std::vector(dice.between(1, 3), dice.between(1, 9999)));
    } else if constexpr (NamedEnum<T>) {
        value = static_cast<T>(dice.between(0, std::ssize(enum_names(value)) - 1));
    } else if constexpr (std::is_floating_point_v<T>) {
        value = std::ldexp(ratio(dice.between(-999, 999), 7), static_cast<int>(dice.between(-80, 80)));
    } else if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(dice.bits() >> dice.between(0, 63) & (dice.one_in(2) ? ~u64{0} : 0));
    } else if constexpr (HasFields<T>) {
        std::apply(fill_each, value.fields());
    } else if constexpr (is_optional<T>) {
        if (!dice.one_in(3)) fill_each(value.emplace());
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        std::apply(fill_each, value);
    } else {
        for (i64 count = depth < 6 ? dice.between(0, 2) : 0; count > 0; --count) {
            if constexpr (requires { value.emplace_back(); }) {
                fill_each(value.emplace_back());
            } else {
                fill_each(value[awkward_text(dice)]);
            }
        }
    }
}

template <std::size_t... Index>
std::vector<Message> one_of_each(std::index_sequence<Index...> /*all*/) {
    return {Message(std::in_place_index<Index>)...};
}

TEST(RoundTrip, OfEveryMessage) {
    Dice dice(1);
    for (int round = 0; round < 50; ++round)
        for (Message message : one_of_each(std::make_index_sequence<std::variant_size_v<Message>>())) {
            std::visit([&](auto& body) { fill_randomly(body, dice); }, message);
            const Message received = decode(encode(message));
            ASSERT_EQ(received.index(), message.index());
            ASSERT_EQ(encode(received), encode(message)) << kind_of(message);
        }
}

TEST(RoundTrip, OfAnyExperiment) {
    const Scratch scratch;
    Dice dice(2);
    for (int round = 0; round < 500; ++round) {
        Experiment experiment;
        fill_randomly(experiment, dice);
        experiment.folder = std::filesystem::path(scratch.path("e")).parent_path().string();
        experiment.source += "k.cl";
        experiment = moved_to(experiment, experiment.folder);
        save_experiment(experiment, scratch.path("e.wgx.toml"), Durability::cache);
        ASSERT_EQ(json_text(load_experiment(scratch.path("e.wgx.toml"))), json_text(experiment));
    }
}

TEST(RoundTrip, OfAnyReport) {
    Dice dice(3);
    const Report real = load_report(project_file("tests/data/report-format-1.json"));
    for (int round = 0; round < 200; ++round) {
        Report report;
        fill_randomly(report, dice);
        // These are held to what a sweep can give.
        report.format = report_format;
        report.device = real.device;
        report.other_devices = {real};
        for (KernelResults& kernel : report.kernels) {
            std::tie(kernel.results, kernel.best, kernel.recipe) =
                std::tie(real.kernels[0].results, real.kernels[0].best, real.kernels[0].recipe);
            for (Contrast& contrast : kernel.contrasts) contrast.curve = {{32, 1.5}};
        }
        ASSERT_EQ(to_json_text(parse_report(to_json_text(report), "r")), to_json_text(report));
    }
}

/// An expression with no more brackets than C needs, and its value in wider arithmetic. It has none if it overflows or
/// divides by zero.
struct Formula {
    std::string text;
    std::optional<__int128> value;
    int precedence = 11;
};

std::optional<__int128> wide_result(const std::string& op, __int128 a, __int128 b) {
    if (((op == "/" || op == "%") && b == 0) || ((op == "<<" || op == ">>") && (b < 0 || b > 62))) return std::nullopt;
    const __int128 divisor = b == 0 ? 1 : b;
    const int shift = static_cast<int>(b & 63);
    const std::map<std::string, __int128> results{{"+", a + b},
                                                  {"-", a - b},
                                                  {"*", a * b},
                                                  {"/", a / divisor},
                                                  {"%", a % divisor},
                                                  {"<<", a << shift},
                                                  {">>", a >> shift},
                                                  {"&", a & b},
                                                  {"|", a | b},
                                                  {"^", a ^ b},
                                                  {"<", a < b},
                                                  {">=", a >= b},
                                                  {"==", a == b},
                                                  {"&&", a != 0 && b != 0},
                                                  {"||", a != 0 || b != 0}};
    const __int128 result = results.at(op);
    return result == static_cast<i64>(result) ? std::optional(result) : std::nullopt;
}

Formula random_formula(Dice& dice, int depth) {
    if (depth == 0 || dice.one_in(5)) {
        const auto number = dice.pick<i64>({0, 1, 2, 3, 7, 62, 1000, i64{1} << 31, i64{1} << 62, INT64_MAX});
        if (dice.one_in(4)) return {fmt::format("-{}", number), -number};
        return {dice.one_in(4) ? fmt::format("{:#x}", number) : std::to_string(number), number};
    }
    const auto [op, precedence] = dice.pick<std::pair<std::string, int>>({{"||", 1},
                                                                          {"&&", 2},
                                                                          {"|", 3},
                                                                          {"^", 4},
                                                                          {"&", 5},
                                                                          {"==", 6},
                                                                          {"<", 7},
                                                                          {">=", 7},
                                                                          {"<<", 8},
                                                                          {">>", 8},
                                                                          {"+", 9},
                                                                          {"-", 9},
                                                                          {"*", 10},
                                                                          {"/", 10},
                                                                          {"%", 10}});
    const Formula a = random_formula(dice, depth - 1);
    const Formula b = random_formula(dice, depth - 1);
    Formula whole{fmt::format("{} {} {}", a.precedence < precedence ? "(" + a.text + ")" : a.text, op,
                              b.precedence <= precedence ? "(" + b.text + ")" : b.text),
                  {},
                  precedence};
    if (a.value && b.value) whole.value = wide_result(op, *a.value, *b.value);
    if (a.value && ((op == "&&" && a.value == 0) || (op == "||" && a.value != 0))) whole.value = op == "||";
    return whole;
}

TEST(Expression, EqualsWiderArithmeticOrIsRefused) {
    Dice dice(4);
    int refused = 0;
    for (int round = 0; round < 20'000; ++round) {
        const Formula formula = random_formula(dice, 4);
        if (formula.value) {
            ASSERT_EQ(as_integer(evaluate(formula.text, {})), static_cast<i64>(*formula.value)) << formula.text;
        } else {
            ASSERT_THROW(evaluate(formula.text, {}), InputError) << formula.text;
            ++refused;
        }
    }
    EXPECT_THAT(refused, AllOf(testing::Gt(1000), testing::Lt(15'000)));
}

/// Stands for both helpers, with one kernel of a given signature and limits.
class ImaginedDriver : public Helper {
public:
    Signature kernel;
    KernelLimits limits;

    void tell(const Message& /*request*/) override {}
    void discard() override {}
    u64 generation() const override { return 0; }

private:
    Message exchange(const Message& request, double /*launch_seconds*/) override {
        if (std::holds_alternative<Inspect>(request)) return Inspected{true, "", {kernel}};
        if (std::holds_alternative<Build>(request)) return Built{true, "", {{"k", limits}}, {kernel}};
        return Failure{.message = "not imagined"};
    }
};

/// The specification's conditions on clEnqueueNDRangeKernel, written apart from the planner's rules.
void expect_legal(const Trial& trial, const Experiment& experiment, const Device& device,
                  const ImaginedDriver& driver) {
    const Launch& launch = trial.launch;
    EXPECT_LE(driver.limits.static_local_bytes + launch.arguments.at(1).contents.bytes(), device.local_memory_bytes);
    EXPECT_LE(launch.arguments.at(0).contents.bytes(), device.max_buffer_bytes);
    EXPECT_TRUE(launch.local || !driver.kernel.required_local);
    const Extent local = launch.local.value_or(Extent{launch.global.dimensions});
    EXPECT_EQ(local.dimensions, launch.global.dimensions);
    EXPECT_LE(local.items(), driver.limits.max_work_group_size);
    const bool may_be_uneven = device.non_uniform_groups && !experiment.options.empty();
    for (int axis = 0; axis < 3; ++axis) {
        EXPECT_LE(local[axis], device.max_work_item_sizes[axis]);
        EXPECT_EQ(local[axis], driver.kernel.required_local.value_or(local)[axis]);
        EXPECT_TRUE(may_be_uneven || launch.global[axis] % local[axis] == 0);
        const i64 added = launch.global[axis] - trial.problem[axis];
        EXPECT_TRUE(added >= 0 && added < (experiment.padding == Padding::never ? 1 : local[axis]));
    }
}

Extent random_extent(Dice& dice, int dimensions, const std::vector<i64>& sides) {
    std::vector<i64> sizes(dimensions);
    for (i64& size : sizes) size = dice.pick(sides);
    return Extent::of(sizes);
}

TEST(Planner, PlansOnlyLegalLaunches) {
    const Scratch scratch;
    const std::string source = scratch.write("k.cl", "");
    Dice dice(5);
    int legal = 0;
    int refused = 0;
    for (int round = 0; round < 400 && !HasFailure(); ++round) {
        const Device device{.max_work_group_size = dice.pick<i64>({1, 64, 192, 256, 1024, 4096}),
                            .max_work_item_sizes = random_extent(dice, 3, {1, 16, 64, 1024, 4096}),
                            .non_uniform_groups = dice.one_in(2),
                            .local_memory_bytes = dice.pick<i64>({1024, 16384, 49152}),
                            .global_memory_bytes = i64{1} << 40,
                            .max_buffer_bytes = i64{1} << dice.between(20, 36)};
        const int dimensions = static_cast<int>(dice.between(1, 3));
        ImaginedDriver driver;
        driver.limits = {dice.between(1, device.max_work_group_size), dice.pick<i64>({1, 8, 32, 64}),
                         dice.between(0, 900)};
        driver.kernel = {"k",
                         {{"out", "int*", ArgumentKind::buffer, Layout::of(Scalar::int32), false, true},
                          {"tile", "int*", ArgumentKind::local, Layout::of(Scalar::int32)}}};
        if (dice.one_in(5))
            driver.kernel.required_local = Extent{3, random_extent(dice, dimensions, {1, 4, 6, 16}).sizes};
        Experiment experiment{.source = source,
                              .global = to_string(random_extent(dice, dimensions, {1, 7, 96, 319, 1000, 1024})),
                              .padding = static_cast<Padding>(dice.between(0, 2)),
                              .arguments = {{"out", "zeros(global.size)"},
                                            {"tile", dice.pick<std::string>({"local(8)", "local(9*local.size)"})}},
                              .options = dice.one_in(2) ? "-cl-std=CL2.0" : ""};
        for (i64 listed = dice.one_in(2) ? 12 : 0; listed > 0; --listed)
            experiment.local.push_back(to_string(random_extent(dice, dimensions, {1, 2, 3, 8, 32, 100, 5000})));

        BlobStore blobs;
        Bench bench(driver, driver, blobs, device);
        input_error_of([&] {
            const KernelSetup setup = set_up_kernel(open_experiment(experiment, bench), driver.kernel, bench);
            for (const Configuration& configuration : plan_configurations(setup, bench)) {
                SCOPED_TRACE(fmt::format("round {}, {} in {}", round, to_string(configuration), experiment.global));
                Trial trial = plan_trial(setup, configuration, bench);
                build_trial(setup, trial, bench);
                ++(trial.is_viable() ? legal : refused);
                if (trial.is_viable()) expect_legal(trial, experiment, device, driver);
                EXPECT_EQ(trial.result.reason.empty(), trial.is_viable());
            }
        });
    }
    EXPECT_GT(legal, 1000);
    EXPECT_GT(refused, 1000);
}

std::string damaged(std::string input, Dice& dice) {
    for (i64 blows = dice.between(1, 3); blows > 0; --blows) {
        const i64 at = dice.between(1, std::ssize(input));
        const auto digit = std::min(input.find_first_of("0123456789", at), input.size());
        const auto digits = std::min(input.find_first_not_of("0123456789.", digit), input.size()) - digit;
        switch (dice.between(0, 4)) {
            case 0: input.erase(at, dice.between(1, 12)); break;
            case 1: input.insert(at, input.substr(dice.between(1, std::ssize(input)), dice.between(1, 30))); break;
            case 2: input.insert(at, 1, static_cast<char>(dice.bits())); break;
            default:
                input.replace(
                    digit, digits,
                    dice.pick<std::string>({"0", "-1", "null", "1e300", "4294967296", "9223372036854775807"}));
        }
    }
    return input;
}

TEST(Readers, TakeGoodInputAndSurviveDamage) {
    Dice dice(6);
    for (const std::string& seed : reader_seeds()) {
        EXPECT_TRUE(feed_reader(seed)) << seed;
        for (int round = 0; round < 1000; ++round) {
            const std::string input = damaged(seed, dice);
            ASSERT_NO_THROW(feed_reader(input)) << input;
        }
    }
}

}  // namespace
}  // namespace wgx::test
