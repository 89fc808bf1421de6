#include "core/base/json.hpp"
#include "core/report/json_files.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

class CommandLine : public testing::Test {
protected:
    static Outcome without_drivers(std::vector<std::string> words) {
        words.insert(words.begin(), {"env", "-u", "DISPLAY", "OCL_ICD_VENDORS=/nonexistent", wgx_path()});
        return run_program(words);
    }

    static constexpr const char* fill_flags = "--device cpu --global 256 --local 16,64 --arg out=zeros(256) ";
    Scratch scratch;
    std::string fill = scratch.write("fill.cl", "kernel void fill(global int* out) { out[get_global_id(0)] = 1; }");
};

TEST_F(CommandLine, JsonHasTheDocumentedNames) {
    const Json json =
        Json::parse(run_wgx("sweep", fill, std::string(fill_flags) + "--local driver,48 --json -").output);
    EXPECT_EQ(json.at("format"), 1);
    EXPECT_TRUE(json.at("device").at("name").is_string());
    const Json& kernel = json.at("kernels").at(0);
    EXPECT_TRUE(kernel.at("best").contains("local"));
    EXPECT_TRUE(kernel.at("findings").is_array());
    const Json& results = kernel.at("results");
    EXPECT_EQ(results.at(0).at("local"), Json::array({16}));
    EXPECT_EQ(results.at(0).at("global"), Json::array({256}));
    EXPECT_GT(results.at(0).at("median_ns"), 0);
    EXPECT_GT(results.at(0).at("samples"), 0);
    EXPECT_TRUE(results.at(0).at("tied_with_best").is_boolean());
    EXPECT_TRUE(results.at(2).at("local").is_null());
    EXPECT_EQ(results.at(3).at("status"), "invalid");
    EXPECT_NE(results.at(3).at("reason"), "");
}

TEST_F(CommandLine, ASavedReportExportsWithNoDeviceOrDisplay) {
    ASSERT_EQ(run_wgx("sweep", fill,
                      fill_flags + ("--json " + scratch.path("r.json") + " --csv " + scratch.path("first.csv")))
                  .status,
              0);
    const Outcome shown =
        without_drivers({"show", scratch.path("r.json"), "--csv", scratch.path("r.csv"), "--png", scratch.path("r.png"),
                         "--svg", scratch.path("r.svg"), "--json", scratch.path("again.json")});
    EXPECT_EQ(shown.status, 0) << shown.errors;
    EXPECT_THAT(shown.output, HasSubstr("Use fill with local size"));
    EXPECT_EQ(contents_of(scratch.path("r.csv")), contents_of(scratch.path("first.csv")));
    EXPECT_EQ(contents_of(scratch.path("again.json")), contents_of(scratch.path("r.json")));
    EXPECT_THAT(contents_of(scratch.path("r.png")), testing::StartsWith("\x89PNG"));
    EXPECT_THAT(contents_of(scratch.path("r.svg")),
                AllOf(HasSubstr("Work-items in a group"), Not(HasSubstr("<image"))));
}

TEST_F(CommandLine, ASavedSetUpRunsAgain) {
    const std::string saved = scratch.path("fill.wgx.toml");
    ASSERT_EQ(run_wgx("sweep", fill, fill_flags + ("--save " + saved)).status, 0);
    EXPECT_EQ(run_wgx("sweep", fill, "--kernel typo --save " + saved).status, 2);
    EXPECT_THAT(run_wgx("sweep", saved, "--csv " + fill).errors, HasSubstr("overwrite the input"));
    EXPECT_THAT(sizes_with(sweep(saved, ""), Status::ok), ElementsAre("16", "64"));
}

TEST_F(CommandLine, WithNoDriverSaysWhatToInstall) {
    for (const Outcome& outcome : {without_drivers({"devices"}), without_drivers({"sweep", fill})}) {
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.errors, HasSubstr("pocl-opencl-icd"));
    }
}

TEST_F(CommandLine, BadInputIsNamedAndGivesStatusTwo) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"--arg output=zeros(4)", "no argument 'output'; the arguments are out"},
        {"--kernel full", "the kernels are fill"},
        {"--arg out=zeros(1<<40)", "out needs 4 TiB"},
        {"--arg out=zeros(1<<62)", "overflows"},
        {"--arg out=zeros(n)", "'n' is not"},
        {"--arg out=file(absent.npy)", "cannot read absent.npy"},
        {"--local 0", "at least 1"},
        {"--local 8x8", "make them match"},
        {"--compare out=mean", "sum, min, max"},
        {"--where local.x>9999", "conditions"},
        {"--timeout 0", "out of range"},
        {"--csv /nonexistent/r.csv", "folder does not exist"},
        {"--csv " + fill, "overwrite the input"},
        {"--fast", "--fast"}};
    for (const auto& [flags, message] : cases) {
        const Outcome outcome = run_wgx("sweep", fill, fill_flags + flags);
        EXPECT_EQ(outcome.status, 2) << flags;
        EXPECT_THAT(outcome.errors, HasSubstr(message));
    }
    EXPECT_THAT(run_wgx("sweep", scratch.path("absent.cl")).errors, HasSubstr("No such file"));
    EXPECT_THAT(run_wgx("sweep", fill, "--global 0").errors, HasSubstr("at least 1"));
}

TEST_F(CommandLine, ErrorsKeepTheirLinesPastHeaders) {
    scratch.write("my é/a.h", "\xEF\xBB\xBF#pragma once\r\n#include \"a.h\"\r\ntypedef struct { int n; } Box;\r\n");
    const std::string source = scratch.write(
        "k.CL",
        "// caf\xE9\r\n#include <a.h> /* twice\r\n*/\r\n#include \"a.h\"\r\n#if 0\r\n#include \"a.h\"\r\n#endif\r\n"
        "/*\r\n#include \"a.h\"\r\n*/\r\nkernel void k(Box box) { int x = ; }\r\n");
    const Outcome outcome = run_program({wgx_path(), "sweep", source, "-I", scratch.path("my é"), "--global", "4"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.errors.substr(outcome.errors.find("wgx: ")), "wgx: " + source + ":11: expected expression\n");
}

TEST_F(CommandLine, InspectingShowsABuildErrorWithItsLine) {
    const Outcome outcome = run_wgx("inspect", scratch.write("k.cl", "\nkernel void k() { int x = ; }"));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr("k.cl:2: expected expression"));
}

TEST_F(CommandLine, AnEditedHeaderIsSeenAtOnce) {
    const std::string source = scratch.write(
        "k.cl", "#include \"value.h\"\nkernel void k(global int* out) { out[get_global_id(0)] = VALUE; }");
    for (const std::string value : {"1", "2"}) {
        scratch.write("value.h", "#define VALUE " + value);
        EXPECT_EQ(
            status_of(sweep(source, "--global 16 --local 16 --arg out=zeros(16) --expect out=fill(16," + value + ")"),
                      "16"),
            "ok");
    }
}

TEST_F(CommandLine, CtrlCKeepsWhatWasMeasured) {
    // The interrupt waits until the worker has used eight seconds, which only the endless launch takes.
    const std::string script = R"sh(
        "$0" sweep "$1" --device cpu --kernel hangs_at_64 --global 1024 --local 128,256,64,16 --timeout 600 \
            --arg 'flag=zeros(1)' --arg 'out=zeros(1024)' --json - &
        until [ "$(cat $(pgrep -P $! wgx-worker | sed 's|.*|/proc/&/stat|') /dev/null | cut -d' ' -f14 | grep . || echo 0)" -gt 800 ]; do sleep 0.2; done
        kill -INT $!; wait $!)sh";
    const Outcome outcome = run_program({"sh", "-c", script, wgx_path(), case_file("hostile_sizes")});
    const Report report = parse_report(outcome.output, outcome.errors);
    EXPECT_TRUE(report.stopped);
    EXPECT_THAT(sizes_with(report.kernels.at(0), Status::ok), ElementsAre("128", "256"));
    EXPECT_THAT(sizes_with(report.kernels.at(0), Status::skipped), ElementsAre("64", "16"));
}

}  // namespace
}  // namespace wgx::test
