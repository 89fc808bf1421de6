#pragma once

#include <functional>

#include "core/base/descriptor.hpp"
#include "core/experiment/arguments/contents.hpp"
#include "core/protocol/message.hpp"

namespace wgx {

/// A helper's end of the protocol. It takes over the standard streams, since kernels and drivers print to them,
/// and ends the process when the front end goes, even in the middle of an endless kernel.
class Server {
public:
    Server();

    /// Passes each request to `handle`, which sends the reply. What it throws is sent as a Failure.
    [[noreturn]] void run(const std::function<void(const Message&)>& handle);

    void send(const Message& message);
    /// Stops at the blob's end. Any thread may call it.
    std::string fetch(BlobId id, i64 offset = 0, i64 length = std::numeric_limits<i64>::max());
    /// What `generate` needs for these contents.
    BlobSource source_of(const Contents& contents);

    /// What has been written to standard output since the last call, up to a pipe's capacity.
    std::string take_printed();

private:
    std::string receive();

    Descriptor requests_;
    Descriptor replies_;
    Descriptor printed_;
    std::string received_;
    std::mutex fetching_;
};

}  // namespace wgx
