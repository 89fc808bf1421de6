#pragma once

#include "core/base/text.hpp"
#include "core/report/json_files.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {

inline Report sweep_with_variables(std::vector<std::string> command, const std::string& file,
                                   const std::string& flags) {
    command.insert(command.begin(), "env");
    command.insert(command.end(), {wgx_path(), "sweep", file, "--json", "-"});
    std::ranges::copy(split_words(flags), std::back_inserter(command));
    const Outcome outcome = run_program(command);
    return parse_report(outcome.output, outcome.errors);
}

/// `fault` is one of those in bad_timer.cpp.
inline Report sweep_with_fault(const std::string& fault, const std::string& file, const std::string& flags) {
    return sweep_with_variables({std::string("LD_PRELOAD=") + WGX_BAD_TIMER, "BAD_TIMER=" + fault}, file, flags);
}

inline KernelResults sweep_as_gpu(const std::string& file, const std::string& flags) {
    const Report report = sweep_with_variables({std::string("LD_PRELOAD=") + WGX_PRETEND_GPU}, file, flags);
    EXPECT_EQ(report.device.type, DeviceType::gpu);
    EXPECT_TRUE(report.device.may_drive_display);
    return report.kernels.at(0);
}

}  // namespace wgx::test
