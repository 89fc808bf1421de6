#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/checked.hpp"

namespace wgx {

/// The whole file. Throws InputError if it cannot be read or holds more than `limit_bytes`.
std::string read_file(const std::filesystem::path& path, i64 limit_bytes);

/// As read_file, less any byte-order mark. Refuses binary files.
std::string read_text_file(const std::filesystem::path& path, i64 limit_bytes);

/// Replaces the file in one step, so that a failure leaves the old one whole.
void write_file(const std::filesystem::path& path, std::string_view contents);

/// `relative` under the prefix that this program is installed in (or the build tree).
std::filesystem::path installed_path(const std::filesystem::path& relative);

}  // namespace wgx
