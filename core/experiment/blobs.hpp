#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/base/checked.hpp"

namespace wgx {

/// Names a blob by a hash of its bytes, so nothing cached under it can outlive an edit. 0 is no blob.
using BlobId = u64;
using Blob = std::shared_ptr<const std::string>;

/// Source texts and file data. Messages carry only ids, and a helper asks for the bytes that it lacks.
class BlobStore {
public:
    BlobId add(std::string bytes);
    Blob get(BlobId id) const;

private:
    mutable std::mutex mutex_;
    std::map<BlobId, Blob> blobs_;
};

BlobId hash_bytes(std::string_view bytes);

}  // namespace wgx
