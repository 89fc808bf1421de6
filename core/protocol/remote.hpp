#pragma once

#include <string>
#include <vector>

#include "core/base/error.hpp"

namespace wgx {

// A launcher is a shell command that passes its standard streams on, such as "ssh HOST" or "srun --gpus=1".

/// The launcher failed or ended, which says nothing about the kernel. Not an Error, so that no size takes the blame.
struct ConnectionLost : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Whether the launcher names the worker itself. If not, it is given a shell, and that the `worker_script`.
bool names_worker(const std::string& launcher);
std::vector<std::string> launcher_command(const std::string& launcher);

/// Finds the worker where it is here, on the PATH, or where the package puts it; and says so if it dies.
std::string worker_script(const std::string& local_path);
inline constexpr std::string_view worker_death_notice = "wgx-worker ended with status ";

}  // namespace wgx
