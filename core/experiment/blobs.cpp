#include "core/experiment/blobs.hpp"

namespace wgx {

BlobId hash_bytes(std::string_view bytes) {
    return std::hash<std::string_view>{}(bytes) | 1U;
}

BlobId BlobStore::add(std::string bytes) {
    const BlobId id = hash_bytes(bytes);
    const std::scoped_lock lock(mutex_);
    if (!blobs_.contains(id)) blobs_[id] = std::make_shared<const std::string>(std::move(bytes));
    return id;
}

Blob BlobStore::get(BlobId id) const {
    const std::scoped_lock lock(mutex_);
    return blobs_.at(id);
}

}  // namespace wgx
