#include "core/analysis/clang.hpp"

#include <algorithm>

#include "core/base/process.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr std::chrono::seconds compile_limit{60};

/// Options come from experiment files, so only those that change a kernel's meaning reach clang.
/// Others could load a plugin or write a file.
bool changes_meaning(const std::string& option) {
    return option.starts_with("-cl-std=") || option == "-cl-single-precision-constant" ||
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
    Process clang(command, false);
    clang.send(source);
    clang.close_input_when_sent();
    const auto deadline = std::chrono::steady_clock::now() + compile_limit;
    while (clang.exchange(std::chrono::seconds(1)))
        if (std::chrono::steady_clock::now() > deadline) return {.log = "clang did not finish in a minute"};
    clang.finish();
    return {std::move(clang.output), std::move(clang.errors)};
}

}  // namespace

ClangOutput run_clang(const std::string& source, const std::string& options, const std::optional<Device>& device) {
    // -O2 without its passes gives IR that is ready to optimise: with aliasing facts, and not marked optnone.
    std::vector<std::string> command = split_words(
        "-x cl -target spir64 -O2 -Xclang -disable-llvm-passes -g -fdebug-compilation-dir=/ -cl-kernel-arg-info "
        "-fno-discard-value-names -fno-caret-diagnostics -ferror-limit=200 -Wno-everything -Wundef "
        "-emit-llvm -c - -o -");
    command.insert(command.begin(), WGX_CLANG_PATH);
    std::ranges::copy_if(split_words(options), std::back_inserter(command), changes_meaning);
    if (device && options.find("-cl-std=CL3") == std::string::npos && !device->extensions.empty()) {
        command.emplace_back("-Xclang");
        command.push_back("-cl-ext=-all,+" + join(device->extensions, ",+"));
    }
    const std::string text = device_macros(device) + source;
    ClangOutput output = compile_once(command, text);
    if (output.bitcode.empty() && options.find("-cl-std=") == std::string::npos) {
        // Some drivers offer OpenCL C 2.0's builtins without being asked.
        command.emplace_back("-cl-std=CL2.0");
        if (ClangOutput newer = compile_once(command, text); !newer.bitcode.empty()) return newer;
    }
    return output;
}

}  // namespace wgx
