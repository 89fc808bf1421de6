#pragma once

#include <functional>
#include <span>

#include "core/experiment/arguments/launch.hpp"

namespace wgx {

/// Copies a part of a blob. Any thread may call it.
using BlobSource = std::function<void(BlobId id, i64 offset, std::span<std::byte> out)>;

/// Fills `out` with whole elements, from element `first` on.
void generate(const Contents& contents, const BlobSource& blobs, i64 first, std::span<std::byte> out);

/// If the contents are plain floats drawn from 0 up to 1, the stream that they are drawn from.
std::optional<u64> unit_random_stream(const Contents& contents);

/// As `generate`, on several threads where that pays.
void generate_in_parallel(const Contents& contents, const BlobSource& blobs, i64 first, std::span<std::byte> out);

}  // namespace wgx
