// Files as people save them, files past the limits, and files that cannot be written.
#include "core/base/text.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/report/json_files.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

class Files : public testing::Test {
protected:
    /// Runs a script in the scratch folder, where `wgx` is the program under test.
    Outcome run_script(const std::string& script) const {
        return run_program(
            {"sh", "-c", "cd \"$0\"; PATH=$(dirname \"$1\"):$PATH; " + script, scratch.path(""), wgx_path()});
    }

    std::string refusal_of(const std::string& arguments) const {
        const Outcome outcome = run_script("ulimit -t 20; wgx " + arguments);
        EXPECT_EQ(outcome.status, 2) << arguments.substr(0, 100);
        return outcome.errors.substr(outcome.errors.size() - std::min<std::size_t>(outcome.errors.size(), 500));
    }

    std::string refusal_of_experiment(const std::string& lines) const {
        scratch.write("e.wgx.toml", "source = 'fill.cl'\nglobal = 64\n" + lines);
        return refusal_of("sweep e.wgx.toml");
    }

    static std::string repeated(const std::string& text, int count) { return join(std::vector(count, text), ""); }

    Scratch scratch;
    std::string fill =
        scratch.write("fill.cl", "kernel void fill(global int* out, int n) { out[get_global_id(0)] = n; }");
};

TEST_F(Files, AsWindowsSavesThemGiveTheSameResult) {
    scratch.write("my é/inc ü/Scale.H", "\xEF\xBB\xBF#pragma once\r\n#define SCALE \\\r\n 0.5f // d\xE9j\xE0\r\n");
    scratch.write("my é/K 1.CL",
                  "\xEF\xBB\xBF/* \xA9 */\r\n#include \"Scale.H\"\r\n"
                  "kernel void k(global float* out) { out[get_global_id(1) * 64 + get_global_id(0)] = SCALE; }");
    const std::string path = scratch.write("my é/K.WGX.TOML",
                                           "\xEF\xBB\xBFsource = 'K 1.CL'\r\noptions = '-I \"inc ü\"'\r\nglobal = '64 "
                                           "× 16'\r\nlocal = ['32 x 8', '16×4', '8\u00a0X\u00a02']\r\n"
                                           "[expected]\r\nout = 'fill(1024, 0.5)'\r\n");
    EXPECT_THAT(statuses_of(sweep_report(path, "")), ElementsAre("32x8 ok", "16x4 ok", "8x2 ok"));
}

TEST_F(Files, ADecimalCommaLocaleChangesNothing) {
    ASSERT_EQ(run_script("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8").status, 0);
    const std::string report = project_file("tests/data/report-format-1.json");
    const std::string german = "LOCPATH=$PWD LC_ALL=de_DE.UTF-8 ";
    ASSERT_EQ(run_script(german + "locale decimal_point").output, ",\n");
    for (const std::string format : {"csv", "json", "svg"}) {
        const std::string command = fmt::format("wgx show {} --{} -", shell_word(report), format);
        EXPECT_EQ(run_script(german + command).output, run_script(command).output) << format;
    }
    EXPECT_EQ(
        run_script(german +
                   "wgx sweep fill.cl --global 64 --local 8 --tolerance 0.5 --arg n=2*1.5 --expect 'out=fill(64, 3)'")
            .status,
        0);
    EXPECT_THAT(refusal_of("sweep fill.cl --global 64 --arg n=1,5"), HasSubstr("as in 0.5"));
    for (const std::string flag : {"--global 1.000", "--global 1,000", "--arg n=2.000", "--arg 'out=ramp(1,000)'"})
        EXPECT_THAT(refusal_of("sweep fill.cl " + flag), HasSubstr("thousands separators"));
}

TEST_F(Files, HeadersThatAllIncludeEachOtherAreReadOnce) {
    std::string includes;
    for (int i = 0; i < 40; ++i) {
        const std::string body = fmt::format("{}typedef struct {{ int x; }} T{};\n", includes, i);
        scratch.write(fmt::format("h{}.h", i),
                      i % 2 == 0 ? "#pragma once\n" + body
                                 : fmt::format("// h\n#ifndef H{0}\n#define H{0}\n{1}#endif\n", i, body));
        includes += fmt::format("#include \"h{}.h\"\n", i);
    }
    scratch.write("twice.h", "#ifndef TWICE\n#define TWICE\n+ 1\n#endif");
    const std::string source =
        scratch.write("k.cl", "#if 0\n#include \"h39.h\"\n#else\n#include \"h38.h\"\n#endif\n" + includes +
                                  "kernel void k(global int* out) { T0 a; T39 b; out[get_global_id(0)] =\n#include "
                                  "\"twice.h\"\n#include \"twice.h\"\n"
                                  "#undef TWICE\n#include \"twice.h\"\n; }");
    EXPECT_EQ(status_of(sweep(source, "--global 8 --local 8 --expect out=fill(8,2)"), "8"), "ok");
}

TEST_F(Files, HeadersMeanWhatTheyDoToACompiler) {
    scratch.write("maybe.h", "#ifdef ONCE\n#pragma once\n#endif\n+ 1");
    scratch.write("outer.h", "#ifndef OUTER\n#define OUTER\n#include \"inner.h\"\n#endif");
    scratch.write("inner.h", "#pragma once\n+ 10");
    scratch.write("self.h", "#ifndef V\n#define V 100\n#include \"self.h\"\n#include \"self.h\"\n#else\n+ V\n#endif");
    scratch.write("real/up.h", "+ 1000");
    scratch.write("real/inc/down.h", "#include \"../up.h\"");
    std::filesystem::create_directory_symlink("real/inc", scratch.path("link"));
    scratch.write("k.cl", R"(kernel void k(global int* out) { out[get_global_id(0)] =
        #include "maybe.h"
        #define ONCE
        #include "maybe.h"
        #include "maybe.h"
        #if 0
        #include "outer.h"
        #endif
        #define OUTER
        #include "outer.h"
        #include "inner.h"
        #include "self.h"
        #include "link/down.h"
        #ifdef CANCELLED
        + 5
        #endif
        ; })");
    EXPECT_THAT(
        run_script(
            "wgx sweep k.cl --global 8 --local 8 --options='-DCANCELLED -U CANCELLED' --expect 'out=fill(8, 1212)'")
            .output,
        HasSubstr("Use k"));
}

TEST_F(Files, AMistypedKeyIsNamedWithItsLine) {
    EXPECT_THAT(refusal_of_experiment("locall = 8"), HasSubstr("e.wgx.toml:3: unknown key 'locall'"));
    EXPECT_THAT(refusal_of_experiment("[arguments]\nn = 1\nfill.ot = 2"),
                HasSubstr("e.wgx.toml:5: there is no argument 'fill.ot'"));
    EXPECT_THAT(refusal_of_experiment("[compare]\nouts = 'sum'"),
                HasSubstr("e.wgx.toml:4: compare: there is no argument 'outs'"));
}

TEST_F(Files, PastALimitAreRefused) {
    const std::string too_deep = "limit of 200 levels";
    EXPECT_THAT(refusal_of_experiment("arguments.n = '" + repeated("(", 100'000) + "'"), HasSubstr(too_deep));
    EXPECT_THAT(
        refusal_of_experiment("arguments.out = '" + repeated("f(", 100'000) + "file(x)" + repeated(")", 100'000) + "'"),
        HasSubstr(too_deep));
    EXPECT_THAT(refusal_of_experiment(repeated("'a,'.", 100'000) + "a = 1"), HasSubstr(too_deep));
    std::string chain = "[arguments]\nn = 'a0'\n";
    for (int i = 0; i < 50'000; ++i) chain += fmt::format("a{} = 'a{}'\n", i, i + 1);
    EXPECT_THAT(refusal_of_experiment("defines = ['N={n}']\n" + chain), HasSubstr(too_deep));
    scratch.write("deep.json", "{\"a\": " + repeated("[", 1'000'000) + repeated("]", 1'000'000) + ", \"format\": 1}");
    EXPECT_THAT(refusal_of("show deep.json"), HasSubstr(too_deep));

    const std::string values = "=$(seq -s, 100) ";
    EXPECT_THAT(refusal_of("sweep fill.cl --param a" + values + "--param b" + values + "--param c" + values),
                HasSubstr("limit of 100000"));
    EXPECT_THAT(refusal_of("sweep fill.cl --global 64 --arg 'out=zeros(1<<50)'"), HasSubstr("the device allows"));
    EXPECT_THAT(refusal_of("trace fill.cl --global 1048576 --local 65536"), HasSubstr("limit of 32768"));
    ASSERT_EQ(run_script("truncate -s 17G big.cl big.toml big.json big.bin").status, 0);
    EXPECT_THAT(refusal_of("sweep big.cl"), HasSubstr("limit of 16 MiB"));
    EXPECT_THAT(refusal_of("sweep big.toml"), HasSubstr("limit of 4 MiB"));
    EXPECT_THAT(refusal_of("show big.json"), HasSubstr("limit of 512 MiB"));
    EXPECT_THAT(refusal_of("sweep fill.cl --arg 'out=file(big.bin)'"), HasSubstr("limit of 16 GiB"));
}

TEST_F(Files, OptionsCannotLoadOrWriteAFile) {
    for (const std::string options :
         {"-Xclang -load -Xclang ./x.so", "-fplugin=x.so", "-fpass-plugin=x.so", "-o x", "@x", "-save-temps",
          "-Wp,-MD,x", "-cl-mad-enable\t-MF x", "\"-cl-std=CL1.2 -o x\"", "--config x"})
        EXPECT_THAT(refusal_of_experiment("options = '" + options + "'"), HasSubstr("is not passed on")) << options;
    EXPECT_EQ(run_script("wgx sweep fill.cl --global 8 --local 8 --options='-cl-mad-enable -Werror -D A=1'").status, 0);
}

TEST_F(Files, AFailedWriteSaysSoAndLeavesTheOldFileWhole) {
    const std::string show = "wgx show " + shell_word(project_file("tests/data/report-format-1.json"));
    scratch.write("out/old.json", "old");
    const Outcome full = run_script("trap '' XFSZ; ulimit -f 1; " + show + " --json out/old.json");
    EXPECT_EQ(full.status, 2);
    EXPECT_THAT(full.errors, HasSubstr("cannot write out/old.json"));
    EXPECT_THAT(run_script(show + " --json - >/dev/full").errors, HasSubstr("No space left"));
    // Root is held to a folder's mode only once it gives up overriding that.
    const Outcome closed =
        run_script("chmod 555 out; [ $(id -u) != 0 ] || as='setpriv --bounding-set=-dac_override'; $as " + show +
                   " --json out/old.json; chmod 755 out");
    EXPECT_THAT(closed.errors, HasSubstr("Permission denied"));
    EXPECT_EQ(run_script("ls -A out; cat out/*").output, "old.json\nold");
    EXPECT_EQ(run_script("echo first > log; " + show + " --csv /dev/stdout >> log; head -c 12 log").output,
              "first\nkernel");
    EXPECT_EQ(run_script(show + " --csv " + repeated("n", 251) + ".csv").status, 0);
}

TEST_F(Files, OfEachFormatOpenWhole) {
    const std::string saved = project_file("tests/data/experiment-format-1.wgx.toml");
    EXPECT_EQ(load_experiment(saved), full_experiment(project_file("tests/data")));
    const std::string report = project_file("tests/data/report-format-1.json");
    EXPECT_EQ(to_json_text(load_report(report)), contents_of(report));
    EXPECT_THAT(refusal_of_experiment("format = 2"), HasSubstr("needs a later Work-Group Explorer"));
    scratch.write("later.json", replace_all(contents_of(report), "\"format\": 1", "\"format\": 2"));
    EXPECT_THAT(refusal_of("show later.json"), HasSubstr("use a later Work-Group Explorer"));
}

TEST_F(Files, AReportWithAnAbsurdSizeOpens) {
    EXPECT_EQ(
        run_script(
            "wgx sweep fill.cl --global 64x1x1 --local 4,1000000x1000000x1000000 --json r.json && wgx show r.json")
            .status,
        0);
}

TEST_F(Files, NamesStayTextInPicturesAndTables) {
    Report report = load_report(project_file("tests/data/report-format-1.json"));
    report.kernels.at(0).name = "=<b>&\x01</svg>";
    report.verdict = report.device.name = "<script>\x1b]";
    scratch.write("r.json", to_json_text(report));
    EXPECT_THAT(run_script("wgx show r.json --csv r.csv --svg r.svg").output, Not(HasSubstr("\x1b")));
    EXPECT_THAT(contents_of(scratch.path("r.csv")), HasSubstr("\n'=<b>"));
    const Outcome parsed = run_script(
        "/usr/bin/python3 -c 'import xml.etree.ElementTree as e; print(*e.parse(\"r.svg\").getroot().itertext())'");
    EXPECT_THAT(parsed.output, AllOf(HasSubstr("<script>"), HasSubstr("</svg>"))) << parsed.errors;
}

TEST_F(Files, ASweepResumesOnlyWithTheSameData) {
    scratch.write("k.cl", "// d\xE9j\xE0\nkernel void k(global int* data) { data[get_global_id(0)] += 1; }");
    scratch.write("d.bin", std::string(256, 'a'));
    const std::string sweep = "wgx sweep k.cl --global 64 --local 8,16 --arg 'data=file(d.bin)' ";
    ASSERT_EQ(run_script(sweep + "--json r.json && sed -i 's/\"stopped\": false/\"stopped\": true/' r.json").status, 0);
    EXPECT_THAT(run_script(sweep + "--resume r.json").errors, Not(HasSubstr("afresh")));
    scratch.write("d.bin", std::string(256, 'b'));
    EXPECT_THAT(run_script(sweep + "--resume r.json").errors, HasSubstr("afresh"));
}

TEST_F(Files, AnInstallationWorksFromAnyPrefix) {
    const std::string build = std::filesystem::path(wgx_path()).parent_path().parent_path().string();
    ASSERT_EQ(run_script("cmake --install " + shell_word(build) + " --prefix first && mv first 'moved é'").status, 0);
    const Outcome swept = run_script(
        "'moved é/bin/wgx' sweep 'moved é/share/workgroup-explorer/kernels/saxpy.wgx.toml' --local 64 --png r.png");
    EXPECT_THAT(swept.output, HasSubstr("Use saxpy")) << swept.errors;
    EXPECT_THAT(run_script("zcat moved*/share/man/man1/wgx.1.gz").output, HasSubstr(R"(\-\-cold\-cache)"));
    scratch.write("complete", R"(. moved*/share/bash-completion/completions/wgx
        at() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _wgx wgx "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"; }
        at wgx sw; at wgx sweep k.cl --col; at wgx trace --arch sm_9; at wgx sweep k)");
    EXPECT_EQ(run_script("bash complete").output, "sweep\n--cold-cache\nsm_90\n\n");
}

}  // namespace
}  // namespace wgx::test
