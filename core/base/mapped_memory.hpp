#pragma once

#include <cstddef>
#include <span>

#include "core/base/checked.hpp"

namespace wgx {

/// Zeros that take no room until they are touched.
class MappedMemory {
public:
    /// With a nameless temporary file behind it, it need take no room between uses either.
    enum class Backing : std::uint8_t { none, file };

    MappedMemory(i64 bytes, Backing backing);
    MappedMemory(const MappedMemory&) = delete;
    MappedMemory& operator=(const MappedMemory&) = delete;
    ~MappedMemory();

    std::byte* data() const { return bytes_.data(); }
    /// Leaves the contents to the file, which it must have, until they are next touched.
    void release() const;

private:
    std::span<std::byte> bytes_;
};

}  // namespace wgx
