#pragma once

#include <cstddef>
#include <span>

#include "core/base/checked.hpp"

namespace wgx {

/// Memory that lives in a nameless temporary file, so that it need take no room between uses.
class MappedFile {
public:
    explicit MappedFile(i64 bytes);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    void* data() const { return bytes_.data(); }
    /// Leaves the contents to the file, until they are next touched.
    void release() const;

private:
    std::span<std::byte> bytes_;
};

}  // namespace wgx
