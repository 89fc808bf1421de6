#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "core/report/report.hpp"

namespace wgx::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

/// A file of the checkout.
std::string project_file(const std::string& path);
std::string case_file(const std::string& name);
std::string contents_of(const std::string& path);

/// A folder that is removed afterwards.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    std::string path(const std::string& name) const { return (folder_ / name).string(); }
    std::string write(const std::string& name, const std::string& contents) const;

private:
    std::filesystem::path folder_;
};

/// The message of the InputError that `action` throws, or "no error".
std::string input_error_of(const std::function<void()>& action);

struct Outcome {
    int status = 0;
    std::string output;
    std::string errors;
};

std::string wgx_path();
/// The program in tests/hosts.
std::string captured_host_path();
Outcome run_program(const std::vector<std::string>& command);
/// Runs `wgx COMMAND FILE FLAGS`, where blanks separate the flags.
Outcome run_wgx(const std::string& command, const std::string& file, const std::string& flags = "");

/// Sweeps on the CPU through `wgx`, and reads the JSON that it prints.
Report sweep_report(const std::string& file, const std::string& flags);
KernelResults sweep(const std::string& file, const std::string& flags);

/// `local` is such as "32x8", or "driver's choice".
Result row_of(const KernelResults& kernel, const std::string& local);
std::string status_of(const KernelResults& kernel, const std::string& local);
std::vector<std::string> sizes_with(const KernelResults& kernel, Status status);

/// Each row's size and status, as in "64 ok".
std::vector<std::string> statuses_of(const Report& report);

/// A NumPy file of version 1.
std::string npy_file(const std::string& header, const std::string& data);

/// The message, remedy and gain of the first finding of this kind. Empty if there is none.
std::string advice_text(const std::vector<Finding>& findings, const std::string& kind);

/// One with every setting away from its default.
Experiment full_experiment(const std::string& folder);

/// As NVIDIA's driver 580 describes one.
Device recorded_h100();

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    std::string bytes(values.size() * sizeof(T), '\0');
    std::memcpy(bytes.data(), values.data(), bytes.size());
    return bytes;
}

}  // namespace wgx::test
