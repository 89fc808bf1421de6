#include "app/gui/session/drafts.hpp"

#include <QStandardPaths>

#include "core/experiment/arguments/blobs.hpp"

namespace wgx {

std::filesystem::path draft_path(const std::string& path, const std::string& suffix) {
    const std::filesystem::path folder =
        QStandardPaths::writableLocation(QStandardPaths::AppDataLocation).toStdString() + "/drafts";
    // If this fails, so does the writing of the draft, which says why.
    if (std::error_code failure; std::filesystem::create_directories(folder, failure))
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all, failure);
    return folder / fmt::format("{:016x}{}", hash_bytes(path), suffix);
}

void remove_draft(const std::string& path, const std::string& suffix) {
    std::error_code absent;
    std::filesystem::remove(draft_path(path, suffix), absent);
}

}  // namespace wgx
