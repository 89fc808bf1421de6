#include "tests/support/saboteur.hpp"

#include <csignal>
#include <filesystem>
#include <thread>
#include <unistd.h>

#include "core/base/clock.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace wgx::test {
namespace {

constexpr const char* mark_variable = "WGX_TEST_MARK";

}  // namespace

Saboteur::Saboteur(u64 seed) : dice_(seed), mark_(fmt::format("saboteur-{}.", ::getpid())) {
    ::setenv(mark_variable, mark_.c_str(), 1);
}

Saboteur::~Saboteur() {
    ::unsetenv(mark_variable);
}

std::vector<std::pair<pid_t, std::string>> Saboteur::processes() const {
    std::vector<std::pair<pid_t, std::string>> found;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const auto pid = parse_number<pid_t>(entry.path().filename().string());
        try {
            if (pid && read_file(entry.path() / "environ", 1 << 20).find(mark_) != std::string::npos)
                found.emplace_back(*pid, trim(read_file(entry.path() / "comm", 100)));
        } catch (const InputError&) {
            continue;
        }
    }
    return found;
}

std::future<int> Saboteur::strike_within(double seconds) {
    return std::async(std::launch::async, [this, seconds] {
        int blows = 0;
        for (int strike = 0; strike < 2; ++strike) {
            std::this_thread::sleep_for(std::chrono::duration<double>(seconds * ratio(dice_.between(0, 1000), 1500)));
            const int signal = dice_.pick<int>({SIGKILL, SIGKILL, SIGTERM, SIGSTOP, SIGSTOP});
            const u64 choice = dice_.bits();
            auto helpers = processes();
            std::erase_if(helpers,
                          [](const auto& each) { return !each.second.starts_with("wgx-") && each.second != "clang"; });
            if (!helpers.empty() && ::kill(helpers[choice % helpers.size()].first, signal) == 0) ++blows;
        }
        return blows;
    });
}

std::vector<std::string> Saboteur::survivors() const {
    for (const Deadline patience(10); !processes().empty() && !patience.has_passed();)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    std::vector<std::string> names;
    for (const auto& each : processes()) names.push_back(each.second);
    return names;
}

}  // namespace wgx::test
