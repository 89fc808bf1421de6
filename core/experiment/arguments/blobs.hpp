#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/base/files.hpp"

namespace wgx {

/// Names a blob by a hash of its bytes, or of its file's identity and times, so that nothing cached under it can
/// outlive an edit. 0 is no blob.
using BlobId = u64;

/// Source texts and file data. Messages carry only ids, and a helper asks for the bytes that it lacks.
class BlobStore {
public:
    BlobId add(std::string bytes);
    /// All of the file from `start` on. It is read only as it is needed.
    BlobId add(std::shared_ptr<const OpenFile> file, i64 start);

    /// Stops at the blob's end.
    std::string read(BlobId id, i64 offset, i64 length) const;

private:
    struct Blob {
        std::string bytes;
        std::shared_ptr<const OpenFile> file;
        i64 start = 0;
    };

    mutable std::mutex mutex_;
    std::map<BlobId, Blob> blobs_;
};

BlobId hash_bytes(std::string_view bytes);

}  // namespace wgx
