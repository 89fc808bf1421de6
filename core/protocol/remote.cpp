#include "core/protocol/remote.hpp"

#include "core/base/text.hpp"

namespace wgx {

bool names_worker(const std::string& launcher) {
    return launcher.find("wgx-worker") != std::string::npos;
}

std::vector<std::string> launcher_command(const std::string& launcher) {
    // ssh joins its arguments for a shell and srun does not, so only a single word means the same to both.
    return {"sh", "-c", names_worker(launcher) ? launcher : launcher + " sh"};
}

std::string worker_script(const std::string& local_path) {
    return fmt::format(
        "for w in {} wgx-worker /usr/libexec/workgroup-explorer/wgx-worker "
        "/usr/local/libexec/workgroup-explorer/wgx-worker; do "
        "if command -v \"$w\" >/dev/null; then \"$w\" || echo \"{}$?\" >&2; exit 1; fi; done; "
        "echo 'wgx-worker is not installed there; install it, or end the launcher with its path' >&2; exit 1\n",
        shell_word(local_path), worker_death_notice);
}

}  // namespace wgx
