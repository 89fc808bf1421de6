#pragma once

#include <map>
#include <memory>
#include <span>

#include "core/base/mapped_memory.hpp"
#include "core/experiment/arguments/contents.hpp"
#include "core/opencl/api.hpp"
#include "core/protocol/worker_messages.hpp"

namespace wgx {

/// The host works on large buffers a part at a time, so that it never holds another copy of one.
inline constexpr i64 part_bytes = 32 << 20;

/// Below this, a transfer costs less than building and launching a kernel of our own.
inline constexpr i64 bytes_worth_a_kernel = 256 << 10;

/// A device allocation with a guard band on each side of its contents, to catch stray writes.
class GuardedBuffer {
public:
    static constexpr i64 guard_bytes = 4096;

    /// A CPU's memory is the host's, so there a large copy that no kernel uses is kept in a file. A blank
    /// takes no room until it is touched.
    enum class Use : std::uint8_t { argument, copy, blank };

    GuardedBuffer(Queue& queue, i64 content_bytes, Use use);

    /// The guards of a buffer that the kernel only reads hold zeros, which are harmless as indices.
    void fill(const Contents& contents, const BlobSource& blobs, bool marked_guards);
    void fill_guards(bool marked);
    void copy_from(const GuardedBuffer& other);
    void copy_contents_to(const cl::Buffer& plain) const;

    /// Where a marked guard has been written to, such as "4 bytes past the end".
    std::optional<std::string> guard_damage() const;

    /// Lets a buffer that is kept in a file leave the host's memory, once the queue is done with it.
    void release() const;

    bool is_worth_a_kernel() const { return !queue_->is_cpu() && content_bytes_ >= bytes_worth_a_kernel; }

    const cl::Buffer& whole() const { return whole_; }
    i64 whole_bytes() const { return round_up(content_bytes_, 16) + 2 * guard_bytes; }
    i64 content_bytes() const { return content_bytes_; }
    Queue& queue() const { return *queue_; }

private:
    void fill_bytes(cl_uchar value, i64 start, i64 end);

    Queue* queue_;
    i64 content_bytes_;
    bool is_in_a_file_;
    /// Belongs to `whole_`.
    const MappedMemory* mapped_ = nullptr;
    cl::Buffer whole_;
};

/// A part of a buffer's contents, readable by the host while this lives. It stops at their end.
class HostView {
public:
    /// One view at a time may borrow the queue's staging memory, which is faster than new memory.
    HostView(const GuardedBuffer& buffer, i64 offset, i64 length, bool borrows = false);
    explicit HostView(const GuardedBuffer& buffer) : HostView(buffer, 0, buffer.content_bytes()) {}
    HostView(const HostView&) = delete;
    HostView& operator=(const HostView&) = delete;
    ~HostView();

    std::span<const std::byte> bytes() const { return bytes_; }

private:
    const GuardedBuffer& buffer_;
    std::span<std::byte> bytes_;
    /// Holds a copy where mapping would not be free.
    std::unique_ptr<std::byte[]> copy_;  // NOLINT(*-avoid-c-arrays): a vector would be zeroed first
};

/// A buffer of just this size, which is given its place in the device's memory now.
cl::Buffer allocate_plainly(Queue& queue, i64 bytes);

/// The memory behind one buffer or image argument.
class ArgumentMemory {
public:
    /// `plain`, unless it is null, holds a second copy for launches that go without guards.
    ArgumentMemory(Queue& queue, const BoundArgument& argument, const BlobSource& blobs, cl::Buffer plain);

    bool holds(const BoundArgument& argument, bool may_be_plain) const;
    const cl::Memory& handle(Guards guards);

    /// The same memory, from `offset` bytes in.
    const cl::Memory& handle_from(i64 offset);

    /// Queues a copy that undoes the last launch's writes.
    void restore(Guards guards);
    /// What the last launch left.
    const GuardedBuffer& outcome();
    const GuardedBuffer& initial() const { return pristine_ ? *pristine_ : live_; }

private:
    void load_image();
    bool goes_plain(Guards guards) const { return guards == Guards::without && plain_() != nullptr; }
    void load_plain();

    BoundArgument argument_;
    GuardedBuffer live_;
    std::optional<GuardedBuffer> pristine_;
    cl::Memory handle_;
    cl::Buffer plain_;
    bool is_plain_loaded_ = false;
    std::map<i64, cl::Memory> tails_;
};

}  // namespace wgx
