#include "core/analysis/compile/clang.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/process.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr double compile_seconds = 60;

/// The other options are a driver's own, which clang would refuse.
bool changes_meaning(const std::string& option) {
    return option.starts_with("-cl-std=") || option.starts_with("-U") || option == "-cl-single-precision-constant" ||
           option == "-cl-fast-relaxed-math" || option == "-cl-finite-math-only";
}

/// What the device's own compiler would define, so that `#if` takes the same branches.
std::string device_macros(const std::optional<Device>& device) {
    const std::string version = device && device->version.size() >= 10 ? device->version : "OpenCL 3.0";
    std::string macros = fmt::format("#define __OPENCL_VERSION__ {}{}0\n", version[7], version[9]);
    if (!device || device->supports_images) macros += "#define __IMAGE_SUPPORT__ 1\n";
    if (!device) return macros;
    if (device->is_nvidia()) macros += "#define __NV_CL_C_VERSION 120\n";
    for (const std::string& extension : device->extensions)
        if (is_identifier(extension)) macros += fmt::format("#ifndef {0}\n#define {0} 1\n#endif\n", extension);
    return macros;
}

ClangOutput compile_once(const std::vector<std::string>& command, const std::string& source) {
    Filtered run = run_filter(command, source, compile_seconds);
    if (run.failure.empty()) return {std::move(run.output), std::move(run.errors)};
    return {.log = run.errors.empty() ? "clang ended with " + run.failure : run.errors};
}

std::vector<std::string> clang_command(const std::string& options, const std::optional<Device>& device) {
    // -O2 without its passes gives IR that is ready to optimise: with aliasing facts, and not marked optnone.
    std::vector<std::string> command = split_words(
        "-x cl -target spir64 -O2 -Xclang -disable-llvm-passes -g -fdebug-compilation-dir=/ -cl-kernel-arg-info "
        "-fno-discard-value-names -fno-caret-diagnostics -ferror-limit=200 -Wno-everything -Wundef "
        "-fno-crash-diagnostics -emit-llvm -c - -o -");
    command.insert(command.begin(), WGX_CLANG_PATH);
    std::ranges::copy_if(split_words(options), std::back_inserter(command), changes_meaning);
    if (device && options.find("-cl-std=CL3") == std::string::npos && !device->extensions.empty()) {
        command.emplace_back("-Xclang");
        command.push_back("-cl-ext=-all,+" + join(device->extensions, ",+"));
    }
    return command;
}

/// A module is a magic number and then blocks, each of which gives its length in its second word.
std::vector<ClangOutput> split_modules(std::string_view bitcode) {
    constexpr std::string_view magic = "BC\xC0\xDE";
    std::vector<ClangOutput> modules;
    while (bitcode.starts_with(magic)) {
        std::size_t end = magic.size();
        while (end + 8 <= bitcode.size() && !bitcode.substr(end).starts_with(magic)) {
            std::uint32_t words = 0;
            std::memcpy(&words, &bitcode[end + 4], sizeof words);
            end += 8 + std::size_t{4} * words;
        }
        modules.push_back({std::string(bitcode.substr(0, end))});
        bitcode.remove_prefix(std::min(end, bitcode.size()));
    }
    return modules;
}

}  // namespace

bool is_device_neutral(std::string_view text) {
    constexpr std::array signs{"cl_", "__OPENCL_VERSION__", "__IMAGE_SUPPORT__", "__NV_"};
    return std::ranges::none_of(signs, [&](const char* sign) { return text.find(sign) != std::string_view::npos; });
}

ClangOutput run_clang(const std::string& source, const std::string& options, const std::optional<Device>& device) {
    std::vector<std::string> command = clang_command(options, device);
    const std::string text = device_macros(device) + source;
    ClangOutput output = compile_once(command, text);
    if (output.bitcode.empty() && options.find("-cl-std=") == std::string::npos) {
        // Some drivers offer OpenCL C 2.0's builtins without being asked.
        command.emplace_back("-cl-std=CL2.0");
        if (ClangOutput newer = compile_once(command, text); !newer.bitcode.empty()) return newer;
    }
    return output;
}

std::vector<ClangOutput> run_clang_on_each(const std::vector<std::string>& sources, const std::string& options,
                                           const std::optional<Device>& device) {
    // The driver would start a process for each input, so all but the last go straight to the compiler proper.
    std::vector<std::string> command = clang_command(options, device);
    std::vector<Descriptor> files;
    for (std::size_t i = 0; i + 1 < sources.size(); ++i) {
        const int file = files.emplace_back(::memfd_create("source", MFD_CLOEXEC)).get();
        write_all(file, device_macros(device) + sources[i]);
        command.insert(command.end(), {"-Xclang", fmt::format("/proc/{}/fd/{}", ::getpid(), file)});
    }
    std::vector<ClangOutput> outputs;
    if (!files.empty()) outputs = split_modules(compile_once(command, device_macros(device) + sources.back()).bitcode);
    if (outputs.size() == sources.size()) return outputs;

    // Only a run of its own says which failed, and why.
    outputs.clear();
    for (const std::string& source : sources) outputs.push_back(run_clang(source, options, device));
    return outputs;
}

}  // namespace wgx
