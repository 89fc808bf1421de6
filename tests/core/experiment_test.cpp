#include <cmath>

#include "core/base/text.hpp"
#include "core/experiment/arguments/contents.hpp"
#include "core/experiment/arguments/data_file.hpp"
#include "core/experiment/binder.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/experiment/outputs/comparison.hpp"
#include "core/experiment/source/build_log.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

Layout settings_layout() {
    return {16, {{"scale", 0, Scalar::float64, 1}, {"count", 8, Scalar::int32, 1}}};
}

SpecContext plain_context() {
    return {[](const std::string&) { return i64{6}; }, {}, 7};
}

template <class T>
std::vector<T> made_by(const std::string& spec, const Layout& layout) {
    const Contents contents = bind_contents(layout, spec, plain_context());
    std::vector<T> values(contents.bytes() / sizeof(T));
    generate_in_parallel(contents, {}, 0, std::as_writable_bytes(std::span(values)));
    return values;
}

template <class T>
std::string difference_of(const std::vector<T>& reference, const std::vector<T>& actual, Scalar scalar,
                          Comparison how = Comparison::elements) {
    const Layout layout = Layout::of(scalar);
    const auto wanted = std::as_bytes(std::span(reference));
    const auto got = std::as_bytes(std::span(actual));
    return (is_fold(how) ? fold_difference("out", layout, how, {}, folds_of(layout, wanted), folds_of(layout, got))
                         : find_difference("out", layout, how, {}, wanted, got))
        .value_or("same");
}

TEST(Spec, MakesEachKindOfBuffer) {
    const Layout ints = Layout::of(Scalar::int32);
    EXPECT_THAT(made_by<int>("zeros(n/2)", ints), ElementsAre(0, 0, 0));
    EXPECT_THAT(made_by<int>("fill(2, -n)", ints), ElementsAre(-6, -6));
    EXPECT_THAT(made_by<int>("ramp(4, 16)", ints), ElementsAre(0, 16, 32, 48));
    EXPECT_THAT(made_by<int>("transposed(ramp(6, 1), 2, 3)", ints), ElementsAre(0, 3, 1, 4, 2, 5));
    EXPECT_THAT(made_by<float>("fill(1, {1, 2, 3})", Layout::of(Scalar::float32, 3)), ElementsAre(1, 2, 3, 0));
    EXPECT_THAT(made_by<int>("members(2, count=ramp(4, 1), scale=0)", settings_layout()),
                ElementsAre(0, 0, 1, 0, 0, 0, 5, 0));
}

TEST(Spec, RandomDataIsSeededAndExcludesItsUpperEnd) {
    const auto values = made_by<int>("random(2000000, -2, 3)", Layout::of(Scalar::int32));
    EXPECT_EQ(std::ranges::min(values), -2);
    EXPECT_EQ(std::ranges::max(values), 2);
    const auto start = made_by<int>("random(100, -2, 3)", Layout::of(Scalar::int32));
    EXPECT_TRUE(std::equal(start.begin(), start.end(), values.begin()));
    EXPECT_LT(std::ranges::max(made_by<float>("random(100000, 1000, 1000.01)", Layout::of(Scalar::float32))), 1000.01F);
}

TEST(Spec, TakesAStructInOrderOrByName) {
    const Argument argument{"s", "Settings", ArgumentKind::value, settings_layout()};
    const Bytes expected{0, 0, 0, 0, 0, 0, 0, 0x40, 100, 0, 0, 0, 0, 0, 0, 0};
    EXPECT_EQ(bind_spec(argument, "{2.0, 100}", plain_context()).value, expected);
    EXPECT_EQ(bind_spec(argument, "{count=100, .scale=2}", plain_context()).value, expected);
    EXPECT_THAT(input_error_of([&] { bind_spec(argument, "{size=1}", plain_context()); }),
                HasSubstr("scale and count"));
}

TEST(Spec, RefusesWhatDoesNotFit) {
    const auto error = [](ArgumentKind kind, const std::string& spec) {
        return input_error_of([&] {
            bind_spec({"a", "uchar", kind, Layout::of(Scalar::uint8)}, spec, plain_context());
        });
    };
    EXPECT_THAT(error(ArgumentKind::value, "256"), HasSubstr("0 to 255"));
    EXPECT_THAT(error(ArgumentKind::value, "0.5"), HasSubstr("whole"));
    EXPECT_THAT(error(ArgumentKind::value, "zeros(4)"), HasSubstr("of type uchar"));
    EXPECT_THAT(error(ArgumentKind::buffer, "zeros(0)"), HasSubstr("at least 1"));
    EXPECT_THAT(error(ArgumentKind::buffer, "ramp(300, 1)"), HasSubstr("299"));
    EXPECT_THAT(error(ArgumentKind::local, "fill(4, 1)"), HasSubstr("async_work_group_copy"));
}

TEST(Half, SurvivesARoundTrip) {
    for (std::uint16_t bits = 0; bits <= 0x7c00; ++bits) ASSERT_EQ(to_half(half_to_float(bits)), bits);
    EXPECT_EQ(half_to_float(0xc000), -2);
    EXPECT_EQ(to_half(2049), to_half(2048));
}

TEST(Binder, ExpressionsFollowTheConfiguration) {
    const Scratch scratch;
    Experiment experiment{.source = scratch.write("k.cl", "WPT"),
                          .global = "n/WPT, 4",
                          .arguments = {{"n", "1000"}, {"partial", "zeros(groups.size)"}},
                          .defines = {"TILE={local.x+1}", "PAIR={{1,2}}"}};
    BlobStore blobs;
    Materials materials(experiment, blobs);
    const Signature kernel{"k",
                           {{"n", "int", ArgumentKind::value, Layout::of(Scalar::int32)},
                            {"partial", "int*", ArgumentKind::buffer, Layout::of(Scalar::int32)}}};
    const Configuration configuration{Extent::of({64, 2}), {{"WPT", 2}}};
    const Launch launch = Binder(experiment, materials, kernel, configuration).launch();
    EXPECT_EQ(launch.global, Extent::of({500, 4}));
    EXPECT_EQ(launch.arguments[1].contents.count, 16);
    EXPECT_EQ(launch.program.macros, "#define PAIR {1,2}\n#define TILE 65\n#define WPT 2\n");

    experiment.arguments["n"] = "global.x";
    EXPECT_THAT(input_error_of([&] { Binder(experiment, materials, kernel, configuration).launch(); }),
                HasSubstr("depends on itself"));
}

TEST(ExperimentFile, KeepsEverySettingAndFollowsItsFiles) {
    const Scratch scratch;
    const Experiment original = full_experiment(scratch.path("a"));
    save_experiment(original, scratch.path("saved.wgx.toml"));
    EXPECT_THAT(contents_of(scratch.path("saved.wgx.toml")),
                AllOf(HasSubstr("source = \"a/k é.cl\""), HasSubstr("file(a/d.npy)")));
    EXPECT_TRUE(moved_to(load_experiment(scratch.path("saved.wgx.toml")), scratch.path("a")) == original);
}

TEST(ExperimentFile, KeepsItsComments) {
    const Scratch scratch;
    const std::string path = scratch.write("k.wgx.toml", R"x(# Opening words
source = "k#1.cl" # it's here
description = """a "quoted" word
# not a comment""""
# Why these sizes
local = [
  64,  # the old one
  128]
thorough = false # too slow

[arguments] # from the paper
# Gone soon
n = 1
k.x = 'zeros(4)' # only for k
# Last words
)x");
    Experiment experiment = load_experiment(path);
    experiment.arguments.erase("n");
    save_experiment(experiment, path);
    const std::string saved = contents_of(path);
    EXPECT_EQ(saved, R"x(# Opening words
format = 1
description = "a \"quoted\" word\n# not a comment\""
source = "k#1.cl"  # it's here
# Why these sizes
# the old one
local = ["64", "128"]
thorough = false  # too slow

[arguments]  # from the paper
"k.x" = "zeros(4)"  # only for k
# Last words

# Gone soon
)x");
    save_experiment(load_experiment(path), path);
    EXPECT_EQ(contents_of(path), saved);
}

TEST(ExperimentFile, ALineThatIsCommentedOutStaysInItsTable) {
    const Scratch scratch;
    const std::string head = "source = 'k.cl'\n# thorough = true\n";
    const std::string arguments = "[arguments]\nn = 1\n# m = 2\n";
    const std::string parameters = "[parameters]\n# A = [3]\n";
    for (const std::string gap : {"", "\n"})
        for (const std::string& text :
             {join({head, arguments, parameters}, gap), join({head, parameters, arguments}, gap)}) {
            const std::string path = scratch.write("k.wgx.toml", text);
            for (int saves = 0; saves < 2; ++saves) save_experiment(load_experiment(path), path);
            EXPECT_EQ(load_experiment(scratch.write("saved.wgx.toml", replace_all(contents_of(path), "# ", ""))),
                      load_experiment(scratch.write("written.wgx.toml", replace_all(text, "# ", ""))));
        }
}

TEST(ExperimentFile, IsSavedThroughALinkToAFileThatIsNotThereYet) {
    const Scratch scratch;
    std::filesystem::create_symlink("real.wgx.toml", scratch.path("link.wgx.toml"));
    save_experiment({.source = scratch.path("k.cl")}, scratch.path("link.wgx.toml"));
    EXPECT_TRUE(std::filesystem::is_symlink(scratch.path("link.wgx.toml")));
    EXPECT_THAT(contents_of(scratch.path("real.wgx.toml")), HasSubstr("k.cl"));
}

TEST(ExperimentFile, NamesTheLineOfAMistake) {
    const Scratch scratch;
    const auto error = [&](const std::string& text) {
        return input_error_of([&] { load_experiment(scratch.write("e.wgx.toml", text)); });
    };
    EXPECT_THAT(error("source = 'k.cl'\nglobl = 4"), HasSubstr("e.wgx.toml:2: unknown key 'globl'"));
    EXPECT_THAT(error("source = 'k.cl'\n\ntimeout = 'long'"), HasSubstr(":3: expected a number"));
    EXPECT_THAT(error("source = "), HasSubstr(":1:"));
    EXPECT_THAT(error("format = 2"), HasSubstr("later"));
    EXPECT_EQ(error("\xEF\xBB\xBFsource = 'k.cl'\r\nglobal = 4096\r\n[arguments]\r\nk.n = 0.5\r\n"), "no error");
}

TEST(DataFile, ConvertsTypeOrderAndEndianness) {
    const Scratch scratch;
    const auto read = [&](const std::string& header, const std::string& data, Scalar scalar) {
        BlobStore blobs;
        const LoadedData loaded =
            load_data_file(scratch.write("d.npy", npy_file(header, data)), Layout::of(scalar), blobs);
        return blobs.read(loaded.blob, 0, loaded.bytes);
    };
    EXPECT_EQ(read("{'descr': '<f8', 'fortran_order': True, 'shape': (2, 3), }", bytes_of<double>({0, 3, 1, 4, 2, 5}),
                   Scalar::float32),
              bytes_of<float>({0, 1, 2, 3, 4, 5}));
    EXPECT_EQ(read("{'descr': '>i2', 'fortran_order': False, 'shape': (1,), }", "\x01\x02", Scalar::int32),
              bytes_of<int>({258}));
    EXPECT_THAT(
        input_error_of([&] { read("{'descr': '<f8', 'shape': (1,)}", bytes_of<double>({0.5}), Scalar::int32); }),
        HasSubstr("whole"));
    EXPECT_THAT(input_error_of([&] { read("{'descr': '<f4', 'shape': (9,)}", "1234", Scalar::int32); }),
                HasSubstr("promises 9"));
    EXPECT_THAT(input_error_of([&] { read("{'descr': '|O', 'shape': (1,)}", "1234", Scalar::int32); }),
                HasSubstr("plain numbers"));
    EXPECT_EQ(read("{'descr': '<u8', 'shape': (1,)}", bytes_of<u64>({u64{1} << 63U}), Scalar::float32),
              bytes_of<float>({0x1p63F}));
    EXPECT_THAT(
        input_error_of([&] { read("{'descr': '<u8', 'shape': (1,)}", bytes_of<u64>({~u64{0}}), Scalar::int32); }),
        HasSubstr("overflows"));
}

TEST(Comparison, IsExactForIntegers) {
    EXPECT_EQ(difference_of<int>({1, 100000000}, {1, 100000001}, Scalar::int32),
              "out[1] is 100000001, not 100000000 (1 of 2 differ)");
    EXPECT_EQ(difference_of<int>({3, 1, 2}, {1, 2, 3}, Scalar::int32, Comparison::sorted), "same");
    EXPECT_EQ(difference_of<std::uint8_t>({200, 100}, {44}, Scalar::uint8, Comparison::sum), "same");
    EXPECT_EQ(difference_of<int>({5, 9}, {8}, Scalar::int32, Comparison::max), "the max of out is 8, not 9");
}

TEST(Comparison, FoldsLongOutputsWhole) {
    std::vector<int> values(600'001, 2);
    values.back() = 7;
    values[262'144] = -5;
    EXPECT_EQ(difference_of<int>(values, {1'200'000}, Scalar::int32, Comparison::sum), "same");
    EXPECT_EQ(difference_of<int>(values, {7}, Scalar::int32, Comparison::max), "same");
    EXPECT_EQ(difference_of<float>({values.begin(), values.end()}, {2}, Scalar::float32, Comparison::min),
              "the min of out is 2, not -5");
}

TEST(Comparison, SortsWholeElements) {
    const auto agree = [](const std::vector<int>& a, const std::vector<int>& b) {
        return !find_difference("out", Layout::of(Scalar::int32, 2), Comparison::sorted, {},
                                std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
    };
    EXPECT_TRUE(agree({1, 10, 2, 20}, {2, 20, 1, 10}));
    EXPECT_FALSE(agree({1, 10, 2, 20}, {1, 20, 2, 10}));
}

TEST(Comparison, AllowsRoundingButNothingElse) {
    EXPECT_EQ(difference_of<float>({1, 2, 1e-7F, NAN}, {1.00001F, 2, -1e-7F, NAN}, Scalar::float32), "same");
    EXPECT_NE(difference_of<float>({1}, {1.001F}, Scalar::float32), "same");
    EXPECT_NE(difference_of<float>({1}, {NAN}, Scalar::float32), "same");
    EXPECT_NE(difference_of<float>({INFINITY}, {3e38F}, Scalar::float32), "same");
    EXPECT_NE(difference_of<float>({1e-20F, 2e-20F}, {1e-20F, 0}, Scalar::float32), "same");
    EXPECT_NE(difference_of<float>({3e38F, 3e38F, 1}, {3e38F, 3e38F, 2}, Scalar::float32), "same");
}

TEST(BuildLog, FindsLinesInEachDriversForm) {
    const Finding expected{"build-error", "expected ';'", "my dir/k.cl", 3};
    EXPECT_THAT(build_errors("my dir/k.cl:2:1: warning: x\nmy dir/k.cl:3:9: error: expected ';'\n"),
                ElementsAre(expected));
    EXPECT_THAT(build_errors("error: my dir/k.cl:3:9 <Spelling=a.cl:1:2>: expected ';'"), ElementsAre(expected));
    EXPECT_EQ(build_errors("ptxas fatal : Unresolved extern function 'f'").at(0).message,
              "ptxas fatal : Unresolved extern function 'f'");
}

}  // namespace
}  // namespace wgx::test
