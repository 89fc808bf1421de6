#include "app/engine/engine.hpp"
#include "core/base/json.hpp"
#include "core/report/json_files.hpp"
#include "core/report/portable.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

/// Starts an sshd on a loopback port, for this user and one key, and prints the port. It ends with its input.
constexpr const char* sshd_script = R"sh(
    cd "$1"
    ssh-keygen -q -t ed25519 -N '' -f host && ssh-keygen -q -t ed25519 -N '' -f user && mkdir -p /run/sshd 2>/dev/null
    port=$(/usr/bin/python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    echo "[127.0.0.1]:$port $(cat host.pub)" >known
    /usr/sbin/sshd -D -f /dev/null -E "$PWD/log" -p "$port" -h "$PWD/host" -o ListenAddress=127.0.0.1 -o "PidFile $PWD/pid" \
        -o "AuthorizedKeysFile $PWD/user.pub" -o StrictModes=no -o PasswordAuthentication=no >/dev/null &
    while kill -0 $! && [ ! -s pid ]; do sleep 0.05; done
    echo "$port"
    cat
    kill $!)sh";

TEST(Remote, SweepsThroughSshAndResumesWhenTheConnectionIsCut) {
    const Scratch scratch;
    Process server({"sh", "-c", sshd_script, "sh", scratch.path("")}, true);
    while (!server.output.ends_with('\n') && server.exchange(std::chrono::seconds(1))) {
    }
    const Target target(
        "cpu",
        fmt::format("ssh -F /dev/null -i {0}user -o UserKnownHostsFile={0}known -o BatchMode=yes -p {1} 127.0.0.1",
                    scratch.path(""), trim(server.output)));
    scratch.write("step.h", "#define ROUNDS 3000");
    const Experiment experiment{.source = scratch.write("k.cl", R"(#include "step.h"
            kernel void k(global const uint* in, global uint* out) {
                uint value = in[get_global_id(0)];
                if (get_local_size(0) == 4) __builtin_trap();
                for (int i = 0; i < ROUNDS; ++i) value = (value ^ (value >> 7)) * 2654435761u + 1;
                out[get_global_id(0)] = value; })"),
                                .global = "8192",
                                .local = {"4", "8", "16", "32", "64", "128", "256", "512", "1024", "2048"},
                                .arguments = {{"in", "file(" + scratch.write("in.bin", std::string(32768, 'x')) + ")"},
                                              {"out", "zeros(8192)"}}};

    Engine engine;
    const auto right_sizes = [](const Report& report) { return sizes_with(report.kernels.at(0), Status::ok); };
    bool is_cut = false;
    const Report cut = engine.sweep({experiment}, target, [&](const Report& so_far, const Progress&) {
        if (right_sizes(so_far).size() >= 2 && !std::exchange(is_cut, true))
            run_program({"pkill", "-9", "-f", "^ssh .*" + scratch.path("user")});
    });
    ASSERT_TRUE(cut.stopped) << cut.verdict;
    EXPECT_THAT(cut.errors.at(0).message, HasSubstr("connection"));
    EXPECT_GE(right_sizes(cut).size(), 2);
    EXPECT_THAT(sizes_with(cut.kernels[0], Status::crashed), testing::IsSubsetOf({"4"}));

    const Report saved = parse_report(to_json_text(cut), "cut");
    const Report whole = engine.sweep({experiment}, target, {}, {}, &saved);
    EXPECT_TRUE(whole.is_resumed);
    EXPECT_FALSE(whole.stopped);
    EXPECT_EQ(right_sizes(whole).size(), 9);
    EXPECT_THAT(sizes_with(whole.kernels.at(0), Status::crashed), ElementsAre("4"));

    scratch.write("step.h", "#define ROUNDS 1");
    EXPECT_FALSE(engine.sweep({experiment}, "cpu", {}, {}, &saved).is_resumed);
}

TEST(Remote, SaysWhyALauncherFails) {
    const auto devices_via = [](const std::string& launcher) {
        return run_program({wgx_path(), "devices", "--via", launcher});
    };
    EXPECT_THAT(devices_via("echo Welcome; env").output, HasSubstr("the default"));
    EXPECT_THAT(devices_via("no-such-launcher").errors,
                AllOf(HasSubstr("did not start the worker"), HasSubstr("not found")));
    EXPECT_THAT(devices_via(R"(printf '\014\0\0\0\0\0\0\0\202\0\241gversion\001'; cat >/dev/null # wgx-worker)").errors,
                HasSubstr("speaks protocol 1,"));

    const Scratch scratch;
    EXPECT_THAT(run_wgx("sweep", scratch.write("e.wgx.toml", "source = 'k.cl'\nvia = 'env'")).errors,
                HasSubstr("unknown key 'via'"));
    EXPECT_EQ(parse_report(R"({"format": 1, "kernels": [], "device": {"launcher": "env"}})", "r").device.launcher, "");
}

TEST(SeveralDevices, ShareTheSizeWhoseWorstSlowdownIsLeast) {
    const auto on_device = [](const std::vector<double>& times_ns) {
        KernelResults kernel{.name = "k"};
        for (std::size_t i = 0; i < times_ns.size(); ++i)
            kernel.results.push_back({.local = Extent::of({32 << i}),
                                      .status = times_ns[i] > 0 ? Status::ok : Status::wrong,
                                      .median_ns = std::abs(times_ns[i])});
        kernel.best = kernel.results[std::ranges::find(times_ns, 100) - times_ns.begin()];
        return Report{.kernels = {kernel}};
    };
    Report report = on_device({100, 130, 400, 101});
    report.other_devices = {on_device({300, 120, 100, -100})};
    const PortableChoice choice = portable_choices(report).at(0);
    EXPECT_EQ(to_string(choice.local), "64");
    EXPECT_DOUBLE_EQ(choice.worst_slowdown, 1.3);
}

TEST(T4, HasWhatTheSchemaRequires) {
    const Outcome outcome = run_wgx("sweep", case_file("tree_sum"),
                                    "--device cpu --device cpu@env --global 6144 --local 64,96,8192 --t4 -");
    std::vector<std::string> rows;
    for (const Json whole = Json::parse(outcome.output); const Json& result : whole.at("results")) {
        EXPECT_TRUE(result.at("times").is_object() && result.at("correctness").is_number());
        rows.push_back(fmt::format("{} {}", result.at("configuration").at("block_size_x").get<int>(),
                                   result.at("invalidity").get<std::string>()));
    }
    EXPECT_THAT(rows, ElementsAre("64 correct", "96 correctness", "8192 constraints", "64 correct", "96 correctness",
                                  "8192 constraints"));
}

}  // namespace
}  // namespace wgx::test
