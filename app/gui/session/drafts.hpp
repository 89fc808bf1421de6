#pragma once

#include <filesystem>

namespace wgx {

/// Where unsaved work on the file at `path` is kept, in case of a crash. Its folder is made, for its owner alone.
std::filesystem::path draft_path(const std::string& path, const std::string& suffix);

void remove_draft(const std::string& path, const std::string& suffix);

inline constexpr const char* source_draft = ".txt";
inline constexpr const char* setup_draft = ".wgx.toml";

}  // namespace wgx
