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

}  // namespace wgx
