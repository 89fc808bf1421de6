#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/checked.hpp"
#include "core/base/descriptor.hpp"

namespace wgx {

/// The whole file. Throws InputError if it cannot be read or holds more than `limit_bytes`.
std::string read_file(const std::filesystem::path& path, i64 limit_bytes);

/// As read_file, less any byte-order mark. Refuses binary files.
std::string read_text_file(const std::filesystem::path& path, i64 limit_bytes);

/// A file that is read in parts. Throws InputError.
class OpenFile {
public:
    explicit OpenFile(std::filesystem::path path);

    /// Stops at the file's end.
    std::string read(i64 offset, i64 length) const;
    i64 size() const { return size_; }
    /// Differs from that of any other file, and of this one after an edit.
    const std::string& identity() const { return identity_; }

private:
    std::filesystem::path path_;
    Descriptor file_;
    i64 size_ = 0;
    std::string identity_;
};

/// A cache is not worth waiting for the disk.
enum class Durability : std::uint8_t { lasting, cache };

/// Throws InputError if `write_file` is sure to fail.
void require_writable(const std::filesystem::path& path);

/// Replaces the file in one step, so that a failure leaves the old one whole.
void write_file(const std::filesystem::path& path, std::string_view contents,
                Durability durability = Durability::lasting);

/// `relative` under the prefix that this program is installed in (or the build tree).
std::filesystem::path installed_path(const std::filesystem::path& relative);

}  // namespace wgx
