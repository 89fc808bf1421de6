#pragma once

#include <variant>

#include "core/protocol/analyzer_messages.hpp"
#include "core/protocol/worker_messages.hpp"

namespace wgx {

/// Raise this with any change to a message or to the order of `Message`.
inline constexpr int protocol_version = 9;

/// A helper's first message.
struct Hello {
    int version = protocol_version;
    WGX_FIELDS(version)
};

/// The answer is one frame of raw bytes.
struct NeedBlob {
    BlobId id = 0;
    i64 offset = 0;
    i64 length = 0;

    WGX_FIELDS(id, offset, length)
};

/// Building and filling are done, and the launch's time limit starts now.
struct Started {
    WGX_FIELDS()
};

/// The launch is over, and comparing its outputs does not count against the limit.
struct Finished {
    WGX_FIELDS()
};

enum class FailureKind : std::uint8_t { general, input, refused, device_fault };

constexpr auto enum_names(FailureKind /*tag*/) {
    return std::array{"general", "input", "refused", "device-fault"};
}

/// Takes the place of any reply. A `refused` launch never began; after a `device_fault` the context is unusable.
struct Failure {
    FailureKind kind = FailureKind::general;
    std::string message;
    WGX_FIELDS(kind, message)
};

using Message = std::variant<Hello, NeedBlob, Started, Finished, Failure, ListDevices, DeviceList, OpenDevice, Device,
                             Build, Built, Check, Checked, Time, Timed, ReadBack, BufferBytes, FindDriverChoice,
                             DriverChoice, Inspect, Inspected, TraceLaunch, Trace, FindUses, KernelUses, Screen,
                             ScreenedLaunches, Execute, Executed, Prepare, Specialise, Prepared, TimeCopy, CopyRate>;

/// A Failure as an exception, on either side.
class RequestFailed : public Error {
public:
    RequestFailed(FailureKind how, const std::string& message) : Error(message), kind(how) {}

    FailureKind kind;
};

/// The name of its type, for diagnosis.
std::string kind_of(const Message& message);

/// CBOR: an array of the message's place in `Message` and its fields.
std::string encode(const Message& message);
Message decode(std::string_view bytes);

/// A frame is its length, as eight little-endian bytes, and then its bytes.
std::string frame_header(std::size_t length);

/// Removes the first frame from `stream`, if all of it has arrived.
std::optional<std::string> take_frame(std::string& stream);

}  // namespace wgx
