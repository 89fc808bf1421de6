#include "core/base/mapped_memory.hpp"

#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/descriptor.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

void* map_file(i64 bytes) {
    const std::filesystem::path folder = std::filesystem::temp_directory_path();
    std::string name = (folder / "wgx-XXXXXX").string();
    const Descriptor file(::mkostemp(name.data(), O_CLOEXEC));
    // The room is claimed now, as a full disk would otherwise show as a crash at some later write.
    const int failure = file && ::unlink(name.c_str()) == 0 ? ::posix_fallocate(file.get(), 0, bytes) : errno;
    void* const start =
        failure == 0 ? ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0) : MAP_FAILED;
    if (start == MAP_FAILED)
        throw InputError("cannot keep {} in {}: {}; set TMPDIR to a folder with room, or use a smaller problem",
                         format_bytes(bytes), folder.string(), std::strerror(failure != 0 ? failure : errno));
    return start;
}

void* map_nothing(i64 bytes) {
    void* const start =
        ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    return start;
}

}  // namespace

MappedMemory::MappedMemory(i64 bytes, Backing backing)
    : bytes_(static_cast<std::byte*>(backing == Backing::file ? map_file(bytes) : map_nothing(bytes)), bytes) {}

MappedMemory::~MappedMemory() {
    ::munmap(bytes_.data(), bytes_.size());
}

void MappedMemory::release() const {
    ::madvise(bytes_.data(), bytes_.size(), MADV_DONTNEED);
}

}  // namespace wgx
