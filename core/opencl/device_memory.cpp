#include "core/opencl/device_memory.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/experiment/arguments/contents.hpp"

namespace wgx {
namespace {

constexpr cl_uchar guard_mark = 0xA5;
constexpr std::array<std::size_t, 3> image_origin{};

void require_success(cl_int status, const char* call) {
    if (status != CL_SUCCESS) throw cl::Error(status, call);
}

bool is_zeros(const Contents& contents) {
    return contents.element.empty() && contents.series.empty() && contents.data == 0;
}

std::array<std::size_t, 3> image_region(const ImageShape& shape) {
    return {static_cast<std::size_t>(shape.size[0]), static_cast<std::size_t>(shape.size[1]),
            static_cast<std::size_t>(shape.size[2])};
}

cl::Memory create_image(const Queue& queue, const ImageShape& shape) {
    constexpr std::array<cl_channel_order, 5> orders{0, CL_R, CL_RG, 0, CL_RGBA};
    constexpr std::array<cl_channel_type, 10> channels{
        CL_FLOAT,        CL_HALF_FLOAT,   CL_UNORM_INT8,    CL_UNORM_INT16,    CL_SIGNED_INT8,
        CL_SIGNED_INT16, CL_SIGNED_INT32, CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32};
    constexpr std::array<cl_mem_object_type, 3> plain{CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                                      CL_MEM_OBJECT_IMAGE3D};
    constexpr std::array<cl_mem_object_type, 3> layered{0, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY};
    const cl_image_format format{orders.at(shape.channels), channels.at(static_cast<std::size_t>(shape.channel))};
    const int last = shape.size.dimensions - 1;
    const int plain_dimensions = shape.is_array ? last : last + 1;
    cl_image_desc description{};
    description.image_type = (shape.is_array ? layered : plain).at(last);
    description.image_width = shape.size[0];
    description.image_height = plain_dimensions > 1 ? shape.size[1] : 0;
    description.image_depth = plain_dimensions > 2 ? shape.size[2] : 0;
    description.image_array_size = shape.is_array ? shape.size[last] : 0;
    cl_int status = CL_SUCCESS;
    cl_mem image = clCreateImage(queue.context(), CL_MEM_READ_WRITE, &format, &description, nullptr, &status);
    require_success(status, "clCreateImage");
    return cl::Memory(image, false);
}

}  // namespace

GuardedBuffer::GuardedBuffer(Queue& queue, i64 content_bytes, Use use)
    : queue_(&queue),
      content_bytes_(content_bytes),
      is_in_a_file_(use == Use::copy && queue.is_cpu() && content_bytes > part_bytes) {
    if (!queue.is_cpu() && use != Use::blank) {
        whole_ = cl::Buffer(queue.context, CL_MEM_READ_WRITE, whole_bytes());
        return;
    }
    // Where the heap puts buffers within their pages depends on what was freed before, and changes a CPU's best size.
    // A new program's large buffers each get a mapping, in which PoCL's start after the allocator's header.
    const i64 lead_bytes = queue.description.is_pocl() ? 128 : 0;
    auto memory = std::make_unique<MappedMemory>(
        lead_bytes + whole_bytes(), is_in_a_file_ ? MappedMemory::Backing::file : MappedMemory::Backing::none);
    whole_ = cl::Buffer(queue.context, CL_MEM_USE_HOST_PTR, whole_bytes(), memory->data() + lead_bytes);
    // Commands that are still queued may outlive this object.
    whole_.setDestructorCallback(
        [](cl_mem /*buffer*/, void* owned) {
            const std::unique_ptr<MappedMemory> last(static_cast<MappedMemory*>(owned));
        },
        memory.get());
    mapped_ = memory.release();
}

void GuardedBuffer::release() const {
    if (!is_in_a_file_) return;
    clFinish(queue_->commands());
    mapped_->release();
}

void GuardedBuffer::fill_bytes(cl_uchar value, i64 start, i64 end) {
    // NVIDIA's fill can hang or go astray from 2 GiB on, so the rest is sent from the host.
    constexpr i64 safe_end = (i64{2} << 30) - part_bytes;
    const i64 reach = std::clamp(safe_end, start, end);
    if (reach > start) queue_->commands.enqueueFillBuffer(whole_, value, start, reach - start);
    for (i64 offset = reach; offset < end; offset += part_bytes) {
        const std::span part = queue_->staging(std::min(part_bytes, end - offset));
        std::ranges::fill(part, std::byte{value});
        queue_->commands.enqueueWriteBuffer(whole_, CL_TRUE, offset, part.size(), part.data());
    }
}

void GuardedBuffer::fill_guards(bool marked) {
    const cl_uchar mark = marked ? guard_mark : 0;
    fill_bytes(mark, 0, guard_bytes);
    fill_bytes(mark, guard_bytes + content_bytes_, whole_bytes());
}

void GuardedBuffer::fill(const Contents& contents, const BlobSource& blobs, bool marked_guards) {
    const cl::CommandQueue& commands = queue_->commands;
    fill_guards(marked_guards);
    if (!queue_->is_cpu() && is_zeros(contents)) {
        fill_bytes(0, guard_bytes, guard_bytes + content_bytes_);
        return;
    }
    // By far the commonest data, so a GPU makes it itself.
    if (const auto stream = unit_random_stream(contents); stream && is_worth_a_kernel()) {
        queue_->launch_support("fill_unit_random", contents.count, whole_, cl_ulong{guard_bytes / sizeof(float)},
                               static_cast<cl_ulong>(contents.count), cl_ulong{*stream});
        return;
    }

    const i64 size = contents.layout.size;
    const i64 step = ceil_div(part_bytes, size);
    for (i64 first = 0; first < contents.count; first += step) {
        const i64 offset = guard_bytes + first * size;
        const i64 length = std::min(step, contents.count - first) * size;
        if (queue_->is_cpu()) {
            void* const mapped =
                commands.enqueueMapBuffer(whole_, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, offset, length);
            generate_in_parallel(contents, blobs, first, std::span(static_cast<std::byte*>(mapped), length));
            commands.enqueueUnmapMemObject(whole_, mapped);
            release();
        } else {
            const std::span part = queue_->staging(length);
            generate_in_parallel(contents, blobs, first, part);
            commands.enqueueWriteBuffer(whole_, CL_TRUE, offset, length, part.data());
        }
    }
}

void GuardedBuffer::copy_from(const GuardedBuffer& other) {
    const cl::CommandQueue& commands = queue_->commands;
    const i64 bytes = whole_bytes();
    if (!queue_->is_cpu() || bytes < 2 * bytes_worth_a_thread) {
        commands.enqueueCopyBuffer(other.whole_, whole_, 0, 0, bytes);
        return;
    }
    // A CPU's driver copies on one thread.
    for (i64 offset = 0; offset < bytes; offset += part_bytes) {
        const i64 length = std::min(part_bytes, bytes - offset);
        auto* const from =
            static_cast<std::byte*>(commands.enqueueMapBuffer(other.whole_, CL_FALSE, CL_MAP_READ, offset, length));
        auto* const to = static_cast<std::byte*>(
            commands.enqueueMapBuffer(whole_, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, offset, length));
        parallel_for_bytes(length, [&](i64 start, i64 count) { std::memcpy(to + start, from + start, count); });
        commands.enqueueUnmapMemObject(other.whole_, from);
        commands.enqueueUnmapMemObject(whole_, to);
        release();
        other.release();
    }
}

void GuardedBuffer::copy_contents_to(const cl::Buffer& plain) const {
    queue_->commands.enqueueCopyBuffer(whole_, plain, guard_bytes, 0, content_bytes_);
}

std::optional<std::string> GuardedBuffer::guard_damage() const {
    std::array<cl_uchar, guard_bytes> before{};
    std::array<cl_uchar, guard_bytes> after{};
    queue_->commands.enqueueReadBuffer(whole_, CL_FALSE, 0, guard_bytes, before.data());
    queue_->commands.enqueueReadBuffer(whole_, CL_TRUE, guard_bytes + content_bytes_, guard_bytes, after.data());
    const auto damaged = [](cl_uchar byte) { return byte != guard_mark; };
    if (const auto reach = after.rend() - std::find_if(after.rbegin(), after.rend(), damaged); reach > 0)
        return counted(reach, "byte") + " past the end";
    if (const auto reach = before.end() - std::ranges::find_if(before, damaged); reach > 0)
        return counted(reach, "byte") + " before the start";
    return std::nullopt;
}

HostView::HostView(const GuardedBuffer& buffer, i64 offset, i64 length, bool borrows) : buffer_(buffer) {
    const cl::CommandQueue& commands = buffer.queue().commands;
    const i64 start = GuardedBuffer::guard_bytes + offset;
    length = std::min(length, buffer.content_bytes() - offset);
    if (length == 0) return;
    if (buffer.queue().is_cpu()) {
        void* const mapped = commands.enqueueMapBuffer(buffer.whole(), CL_TRUE, CL_MAP_READ, start, length);
        bytes_ = std::span(static_cast<std::byte*>(mapped), length);
    } else {
        if (!borrows) copy_ = std::make_unique_for_overwrite<std::byte[]>(length);  // NOLINT(*-avoid-c-arrays)
        bytes_ = borrows ? buffer.queue().staging(length) : std::span(copy_.get(), length);
        commands.enqueueReadBuffer(buffer.whole(), CL_TRUE, start, length, bytes_.data());
    }
}

HostView::~HostView() {
    if (!buffer_.queue().is_cpu() || bytes_.empty()) return;
    clEnqueueUnmapMemObject(buffer_.queue().commands(), buffer_.whole()(), bytes_.data(), 0, nullptr, nullptr);
    buffer_.release();
}

cl::Buffer allocate_plainly(Queue& queue, i64 bytes) {
    cl::Buffer buffer(queue.context, CL_MEM_READ_WRITE, bytes);
    // Drivers put off allocating until the first use.
    queue.commands.enqueueFillBuffer(buffer, cl_uchar{0}, 0, 1);
    return buffer;
}

ArgumentMemory::ArgumentMemory(Queue& queue, const BoundArgument& argument, const BlobSource& blobs, cl::Buffer plain)
    : argument_(argument),
      live_(queue, argument.contents.bytes(),
            argument.is_blank ? GuardedBuffer::Use::blank : GuardedBuffer::Use::argument),
      plain_(std::move(plain)) {
    if (!argument.is_blank) live_.fill(argument.contents, blobs, argument.written);
    if (argument.written && queue.is_cpu() && is_zeros(argument.contents)) {
        // Untouched memory is one page of zeros over and over, so restoring from it spares the caches.
        pristine_.emplace(queue, live_.content_bytes(), GuardedBuffer::Use::blank).fill_guards(true);
    } else if (argument.written) {
        pristine_.emplace(queue, live_.content_bytes(), GuardedBuffer::Use::copy).copy_from(live_);
    }
    if (argument.image) {
        handle_ = create_image(queue, *argument.image);
        load_image();
    } else {
        handle_ = handle_from(0);
    }
}

const cl::Memory& ArgumentMemory::handle(Guards guards) {
    if (!goes_plain(guards)) return handle_;
    if (!is_plain_loaded_) load_plain();
    return plain_;
}

void ArgumentMemory::load_plain() {
    initial().copy_contents_to(plain_);
    is_plain_loaded_ = true;
}

const cl::Memory& ArgumentMemory::handle_from(i64 offset) {
    const cl_buffer_region region{static_cast<std::size_t>(GuardedBuffer::guard_bytes + offset),
                                  static_cast<std::size_t>(live_.content_bytes() - offset)};
    if (!tails_.contains(offset))
        tails_[offset] =
            cl::Buffer(live_.whole()).createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
    return tails_[offset];
}

bool ArgumentMemory::holds(const BoundArgument& argument, bool may_be_plain) const {
    return argument.contents == argument_.contents && argument.image == argument_.image &&
           argument.written == argument_.written && (may_be_plain || plain_() == nullptr);
}

void ArgumentMemory::load_image() {
    if (!argument_.image) return;
    require_success(
        clEnqueueCopyBufferToImage(live_.queue().commands(), initial().whole()(), handle_(), GuardedBuffer::guard_bytes,
                                   image_origin.data(), image_region(*argument_.image).data(), 0, nullptr, nullptr),
        "clEnqueueCopyBufferToImage");
}

void ArgumentMemory::restore(Guards guards) {
    if (!pristine_) return;
    if (goes_plain(guards)) return load_plain();
    if (argument_.image) return load_image();
    live_.copy_from(*pristine_);
}

const GuardedBuffer& ArgumentMemory::outcome() {
    if (argument_.image)
        require_success(clEnqueueCopyImageToBuffer(live_.queue().commands(), handle_(), live_.whole()(),
                                                   image_origin.data(), image_region(*argument_.image).data(),
                                                   GuardedBuffer::guard_bytes, 0, nullptr, nullptr),
                        "clEnqueueCopyImageToBuffer");
    return live_;
}

}  // namespace wgx
