#include "tests/support/support.hpp"

#include "core/base/files.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/report/json_files.hpp"

namespace wgx::test {

std::string project_file(const std::string& path) {
    return WGX_SOURCE_DIR "/" + path;
}

std::string case_file(const std::string& name) {
    return project_file("tests/cases/" + name + ".cl");
}

std::string contents_of(const std::string& path) {
    return read_file(path, 1 << 30);
}

Scratch::Scratch() {
    std::string pattern = (std::filesystem::temp_directory_path() / "wgx-test-XXXXXX").string();
    folder_ = ::mkdtemp(pattern.data());
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& contents) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    write_file(path(name), contents);
    return path(name);
}

std::string input_error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

std::string captured_host_path() {
    return installed_path("tests/captured_host").string();
}

std::string wgx_path() {
    return installed_path("bin/wgx").string();
}

Outcome run_program(const std::vector<std::string>& command) {
    // The shell keeps the streams open until the program has ended, and so its status is known.
    std::vector<std::string> wrapped{"sh", "-c", R"("$@"; printf ' %d' $?)", "sh"};
    wrapped.insert(wrapped.end(), command.begin(), command.end());
    Process process(wrapped, true);
    process.close_input_when_sent();
    while (process.exchange(std::chrono::seconds(1))) {
    }
    process.finish();
    const auto end = process.output.rfind(' ');
    return {std::stoi(process.output.substr(end)), process.output.substr(0, end), process.errors};
}

Outcome run_wgx(const std::string& command, const std::string& file, const std::string& flags) {
    std::vector<std::string> words = split_words(flags);
    if (!file.empty()) words.insert(words.begin(), file);
    words.insert(words.begin(), {wgx_path(), command});
    return run_program(words);
}

Report sweep_report(const std::string& file, const std::string& flags) {
    const Outcome outcome = run_wgx("sweep", file, flags + " --device cpu --json -");
    Report report = parse_report(outcome.output, "the output, beside " + outcome.errors);
    EXPECT_EQ(outcome.status, fastest_kernel(report) != nullptr ? 0 : 1) << outcome.errors;
    return report;
}

KernelResults sweep(const std::string& file, const std::string& flags) {
    const Report report = sweep_report(file, flags);
    if (report.kernels.size() != 1) throw Error("expected one kernel: " + report.verdict);
    return report.kernels[0];
}

Result row_of(const KernelResults& kernel, const std::string& local) {
    for (const Result& result : kernel.results)
        if (to_string(result.configuration()) == local) return result;
    throw Error("no row for " + local);
}

std::string status_of(const KernelResults& kernel, const std::string& local) {
    const Result row = row_of(kernel, local);
    return name_of(row.status) + (row.reason.empty() ? "" : ": " + row.reason);
}

std::vector<std::string> sizes_with(const KernelResults& kernel, Status status) {
    std::vector<std::string> sizes;
    for (const Result& result : kernel.results)
        if (result.status == status) sizes.push_back(to_string(result.configuration()));
    return sizes;
}

std::vector<std::string> statuses_of(const Report& report) {
    std::vector<std::string> rows;
    for (const KernelResults& kernel : report.kernels)
        for (const Result& result : kernel.results)
            rows.push_back(to_string(result.configuration()) + " " + name_of(result.status));
    return rows;
}

std::string npy_file(const std::string& header, const std::string& data) {
    return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

std::string advice_text(const std::vector<Finding>& findings, const std::string& kind) {
    const auto found = std::ranges::find(findings, kind, &Finding::kind);
    return found == findings.end() ? "" : join({found->message, found->remedy, gain_text(*found)}, " ");
}

Experiment full_experiment(const std::string& folder) {
    return {.folder = folder,
            .source = "k é.cl",
            .before = {"b.cl"},
            .after = {"c.cl"},
            .kernels = {"k"},
            .title = "A title",
            .description = "Two\n\"lines\"",
            .global = "318x319",
            .gpu_global = "4099x4093",
            .other_globals = {"*4", "64x64"},
            .offset = {1, 2},
            .current = "8x8",
            .local = {"32x8", "driver"},
            .padding = Padding::always,
            .parameters = {{"WPT", {1, 2}}},
            .where = {"local.x==local.y"},
            .arguments = {{"k.in", "transposed(file(d.npy), 2, 3)"}},
            .seed = 9,
            .defines = {"T={local.x}", "Q='$(x)'"},
            .include_folders = {"inc"},
            .options = "-cl-mad-enable",
            .reference = "16x16",
            .compare = {{"out", "sum"}},
            .expected = {{"out", "file(e.npy)"}},
            .tolerance = 1e-3,
            .timeout_seconds = 2.5,
            .allow_races = true,
            .budget_seconds = 30,
            .thorough = true,
            .cold_cache = true};
}

Device recorded_h100() {
    return parse_report(contents_of(project_file("tests/data/h100-report-format-1.json")), "the recording").device;
}

}  // namespace wgx::test
