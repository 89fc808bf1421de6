#pragma once

#include "core/device/device.hpp"

namespace wgx {

struct ClangOutput {
    /// Empty if the source does not compile.
    std::string bitcode;
    std::string log;
};

/// Compiles OpenCL C to unoptimised SPIR bitcode with debug lines, with the extensions and macros of `device`.
ClangOutput run_clang(const std::string& source, const std::string& options, const std::optional<Device>& device);

/// The same for many sources at once, since starting Clang takes far longer than compiling a kernel.
std::vector<ClangOutput> run_clang_on_each(const std::vector<std::string>& sources, const std::string& options,
                                           const std::optional<Device>& device);

/// Whether it names none of the macros and extensions that differ from one device to another.
bool is_device_neutral(std::string_view text);

}  // namespace wgx
