#include "core/base/files.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fcntl.h>
#include <random>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

#include "core/base/descriptor.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace fs = std::filesystem;

namespace {

[[noreturn]] void refuse_writing(const fs::path& path, const std::string& cause) {
    throw InputError("cannot write {}: {}; choose another place", path.string(), cause);
}

}  // namespace

std::string read_file(const fs::path& path, i64 limit_bytes) {
    const auto unreadable = [&] { return InputError("cannot read {}: {}", path.string(), last_system_error()); };
    const auto too_large = [&] {
        return InputError("{} is larger than the limit of {} for such a file", path.string(),
                          format_bytes(limit_bytes));
    };
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) throw unreadable();
    std::error_code no_size;
    if (const auto size = fs::file_size(path, no_size); !no_size && std::cmp_greater(size, limit_bytes))
        throw too_large();

    std::string contents;
    std::array<char, 1U << 16U> block{};
    while (const auto count = ::read(file.get(), block.data(), block.size())) {
        if (count < 0) throw unreadable();
        contents.append(block.data(), count);
        if (std::ssize(contents) > limit_bytes) throw too_large();
    }
    return contents;
}

std::string read_text_file(const fs::path& path, i64 limit_bytes) {
    std::string text = read_file(path, limit_bytes);
    if (text.find('\0') != std::string::npos)
        throw InputError("{} holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text", path.string());
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return text;
}

OpenFile::OpenFile(fs::path path)
    : path_(std::move(path)), file_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    struct stat status {};
    if (!file_ || ::fstat(file_.get(), &status) != 0)
        throw InputError("cannot read {}: {}", path_.string(), last_system_error());
    if (!S_ISREG(status.st_mode)) throw InputError("cannot read {}: it is not a regular file", path_.string());
    size_ = status.st_size;
    identity_ = fmt::format("{} {} {} {}.{}", status.st_dev, status.st_ino, size_, status.st_ctim.tv_sec,
                            status.st_ctim.tv_nsec);
}

std::string OpenFile::read(i64 offset, i64 length) const {
    std::string bytes(std::clamp<i64>(size_ - offset, 0, length), '\0');
    for (i64 done = 0; done < std::ssize(bytes);) {
        const i64 count = ::pread(file_.get(), &bytes[done], bytes.size() - done, offset + done);
        if (count <= 0)
            throw InputError("cannot read {}: {}", path_.string(),
                             count == 0 ? "it has shrunk since it was opened" : last_system_error());
        done += count;
    }
    return bytes;
}

namespace {

/// The file that writing to `path` makes or replaces. A link may lead to one that is not there yet.
fs::path written_file(const fs::path& path) {
    constexpr int most_links = 40;
    std::error_code absent;
    fs::path target = fs::absolute(path, absent);
    for (int links = 0; fs::is_symlink(target, absent); ++links) {
        if (links == most_links) throw InputError("cannot write {}: its links go round in a circle", path.string());
        target = target.parent_path() / fs::read_symlink(target, absent);
    }
    return target;
}

}  // namespace

void require_writable(const fs::path& path) {
    std::error_code absent;
    const fs::file_status old = fs::status(path, absent);
    if (fs::is_directory(old)) throw InputError("cannot write {}: it is a folder; name a file", path.string());
    const fs::path folder = written_file(path).parent_path();
    if (!fs::is_directory(folder, absent))
        throw InputError("cannot write {}: its folder does not exist", path.string());
    // Renaming over a file needs no right to write it, but that is how people protect one.
    if ((fs::exists(old) && ::access(path.c_str(), W_OK) != 0) ||
        (!fs::is_other(old) && ::access(folder.c_str(), W_OK) != 0))
        refuse_writing(path, last_system_error());
}

void write_file(const fs::path& path, std::string_view contents, Durability durability) {
    require_writable(path);
    std::error_code absent;
    const fs::file_status old = fs::status(path, absent);
    // A pipe or a device, such as /dev/stdout, must be written to and not replaced.
    if (fs::is_other(old)) {
        const Descriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
        if (!file || !write_all(file.get(), contents)) refuse_writing(path, last_system_error());
        return;
    }
    const fs::path target = written_file(path);
    const fs::path draft =
        target.parent_path() / fmt::format(".wgx-{}-{:08x}.part", ::getpid(), std::random_device()());
    const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file && fs::is_regular_file(old)) fs::permissions(draft, old.permissions(), absent);
    if (file && write_all(file.get(), contents) && (durability == Durability::cache || ::fsync(file.get()) == 0) &&
        ::rename(draft.c_str(), target.c_str()) == 0)
        return;
    const std::string cause = last_system_error();
    fs::remove(draft, absent);
    refuse_writing(path, cause);
}

fs::path installed_path(const fs::path& relative) {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / relative;
}

}  // namespace wgx
