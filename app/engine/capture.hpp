#pragma once

#include "app/engine/engine.hpp"

namespace wgx {

struct CaptureOptions {
    std::vector<std::string> command;
    std::string folder;
    /// Empty for all.
    std::vector<std::string> kernels;
    /// Which launch of each kernel to save, from 1.
    i64 launch = 1;
    i64 most_mebibytes = 4096;
};

/// Runs a program under the capture layer, with our own standard streams, and saves FOLDER/KERNEL.wgx.toml for each
/// kernel that it can. Stopping ends the program, and keeps what it had launched.
CaptureReport capture(const CaptureOptions& options, Engine& engine, const std::stop_token& stop = {});

}  // namespace wgx
