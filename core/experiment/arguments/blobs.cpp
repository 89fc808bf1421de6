#include "core/experiment/arguments/blobs.hpp"

namespace wgx {

BlobId hash_bytes(std::string_view bytes) {
    return std::hash<std::string_view>{}(bytes) | 1U;
}

BlobId BlobStore::add(std::string bytes) {
    const BlobId id = hash_bytes(bytes);
    const std::scoped_lock lock(mutex_);
    blobs_.try_emplace(id, Blob{std::move(bytes)});
    return id;
}

BlobId BlobStore::add(std::shared_ptr<const OpenFile> file, i64 start) {
    const BlobId id = hash_bytes(fmt::format("{} from {}", file->identity(), start));
    const std::scoped_lock lock(mutex_);
    blobs_.try_emplace(id, Blob{{}, std::move(file), start});
    return id;
}

std::string BlobStore::read(BlobId id, i64 offset, i64 length) const {
    const std::scoped_lock lock(mutex_);
    const Blob& blob = blobs_.at(id);
    return blob.file ? blob.file->read(blob.start + offset, length) : blob.bytes.substr(offset, length);
}

}  // namespace wgx
